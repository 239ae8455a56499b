/* Every way into and out of the kernel.
 *
 * While user code runs, sp_svc points at the running frame, so one instruction saves its registers
 * and one restores them. The kernel never hands one side's registers to the other: all but the
 * argument and result words are replaced on the way.
 *
 * A system call has its slot in ip, arguments in r0-r5 and results in r0-r3; it keeps the rest.
 * A server starts with the thread's id in r6, its stack in sp and TPIDRURO, and the caller's token
 * in TPIDRURW. Writing that last one also keeps user code from passing data on through it. */
#include "registers.h"
#include <kernel/abi.h>
#include "offsets.inc"
#include <ticks.h>

    .syntax unified
    .arm
    .fpu vfpv3

/* To the `struct space` in r8-r10. No table that holds a component's pages is ever live under
 * another's ASID. The exception return that follows is the last barrier. */
.macro switch_space
    mcr     TTBR0(r8)
    isb
    dsb                                 /* erratum 754322 */
    mcr     CONTEXTIDR(r9)
    isb
    mcr     TTBR0(r10)
    mcr     BPIALL(r8)                  /* Spectre v2 */
.endm

/* Readies the CPU for the frame at sp. Keeps r0-r3. */
.macro adopt_frame
    ldmib   sp, {r4, r5, r6, r7, r11}
    ldm     r5, {r8, r9, r10, ip}
    switch_space
    str     sp, [ip]                    /* last_entered: after the DSB, where a late abort is likely */
    vmsr    fpexc, r6
    mcr     TPIDRURW(r7)
    mcr     TPIDRURO(r11)
.endm

/* Enters the frame at sp at the address in lr, on an empty stack. The two scratch registers and
 * r10 to lr get values that tell nothing of the caller. */
.macro enter_afresh status, scratch1, scratch2, token=r11
    ldmib   sp, {\scratch1, \scratch2, r10, r11, ip, sp, lr}^
    vmsr    fpexc, r10
    mcr     TPIDRURW(\token)
    mcr     TPIDRURO(ip)
    msr     spsr_fsxc, #\status
    movs    pc, lr
.endm

/* r7: the token, lr: the entry, r8-r11: the server's space, ip: where its frame is listed. */
.macro invoke scratch1, scratch2
    ldr     r6, [sp, #FRAME_THREAD]
    ldr     ip, [r6, ip]
    cmp     ip, #0
    beq     no_frame
    str     sp, [ip, #FRAME_CALLER]
    str     r7, [ip, #FRAME_TOKEN]
    mov     sp, ip
    ldr     r6, [r6, #THREAD_ID]
    switch_space
    str     sp, [r11]                   /* last_entered */
    enter_afresh STATUS_COMPONENT, \scratch1, \scratch2
.endm

/* Saves user state after an exception other than a system call, and leaves the frame in r4. */
.macro save_frame lr_offset
    sub     lr, lr, #\lr_offset
    srsia   sp, #MODE_SUPERVISOR
    cps     #MODE_SUPERVISOR
    stmdb   sp, {r0-lr}^
    mov     r4, sp
    ldr     sp, =kernel_stack_top
.endm

.macro path name
    .global \name
    .type   \name, %function
\name:
.endm

    .text
    .balign 32
path vectors
    b       .
    b       undefined_entry
    b       system_call_entry
    b       prefetch_abort_entry
    b       data_abort_entry
    b       .
    b       interrupt_entry
    b       .

path system_call_entry
    cmp     ip, #SLOT_RETURN
    ldreq   pc, [sp, #FRAME_RETURN_PATH]
path path_look_up
    stmdb   sp, {r0-lr}^
    srsia   sp, #MODE_SUPERVISOR
    ldrd    r6, r7, [sp, #FRAME_SLOTS]
    cmp     ip, r7
    addlo   ip, r6, ip, lsl #4
    ldmlo   ip, {r6, r7, lr, pc}        /* the capability; no load is made past the table */
    ldr     lr, =call_nothing
    /* Falls through. */

path path_call
    mov     r4, sp
    ldr     sp, =kernel_stack_top
    mov     r0, ip
    add     r1, r4, #FRAME_R0
    mov     r2, r4
    blx     lr
    mov     sp, r4
    ldmdb   sp, {r1-lr}^
    rfeia   sp

path path_invoke
    ldm     r6, {r8, r9, r10, r11, ip}
    invoke  r4, r5

path path_invoke_wide
    ldm     r6, {r8, r9, r10, r11, ip}
    invoke  r8, r9

path path_invoke_past_gate
    ldm     r6, {r8, r9, r10, r11}
    ldr     ip, [r6, #DOMAIN_NUMBER]
    lsl     ip, ip, #2
    add     ip, ip, #THREAD_FRAMES
    invoke  r4, r5

no_frame:
    mov     r0, sp
    ldr     r1, [sp, #FRAME_SLOTS]
    ldr     ip, [sp, #FRAME_IP]
    ldr     r1, [r1, ip, lsl #4]        /* the server */
    ldr     sp, =kernel_stack_top
    b       fault_at_gate

path path_return
    ldr     r11, [sp, #FRAME_CALLER]
    str     ip, [sp, #FRAME_CALLER]     /* ip is SLOT_RETURN, which is 0 */
    mov     sp, r11
    adopt_frame
    ldmdb   sp, {r4-lr}^
    rfeia   sp

/* The caller stays where it is, suspended, until the scheduler dispatches it. */
path path_scheduler
    ldr     ip, [sp, #FRAME_THREAD]
    str     sp, [ip, #THREAD_TOP]
    ldr     ip, =scheduler
    ldr     sp, [ip]
    ldm     r6, {r8, r9, r10}
    switch_space
    enter_afresh STATUS_SCHEDULER, r8, r9, token=r7

/* r6: the thread, r0-r1: the result of its call, unless it was interrupted instead. */
path path_dispatch
    ldm     r6, {r4, sp}
    cmp     r4, #0
    bne     resume_interrupted
    strd    r0, r1, [sp, #FRAME_R0]
restore:
    clrex                               /* No reservation outlives a thread switch. */
    adopt_frame
    ldmdb   sp, {r0-lr}^
    rfeia   sp

resume_interrupted:
    mov     r4, #0
    str     r4, [r6]
    b       restore

path frame_restore
    mov     sp, r0
    b       restore

/* The scheduler's `return_path`. Nothing has been saved, and it expects to lose r2 and r3. */
path path_ticks
    read_ticks r0, r1, r2, r3
    movs    pc, lr

path path_alarm
    arm_timer r0, r1, r2, r3
    ldmdb   sp, {r6-lr}^
    rfeia   sp

/* The scheduler's two ways to let an interrupt in, which then enters it afresh. */
path path_idle
    dsb
    wfi
path path_preemption_point
    cpsie   i
    isb
interrupts_were_let_in:
    cpsid   i
    ldmdb   sp, {r6-lr}^
    rfeia   sp

path interrupt_entry
    save_frame 4
    read_ticks r7, r11, r0, r1
    ldr     ip, [r4, #FRAME_THREAD]
    mov     r3, #1
    stm     ip, {r3, r4}                /* interrupted, top */
    bl      interrupt_take
    ldr     ip, =scheduler
    ldm     ip, {r5, r6, lr}
    mov     sp, r5
    ldm     r6, {r8, r9, r10}
    switch_space
    mov     r1, #0                      /* the last of the thread's registers */
    mov     r2, r7
    mov     r3, r11
    enter_afresh STATUS_SCHEDULER, r8, r9

/* Hands the FPU to the running frame, unless that has it or may not. If the FPU was not the reason, the
 * instruction comes straight back. No other thread runs meanwhile, so nothing else need be saved. In Thumb
 * state lr is 2 past the instruction, not 4. */
path undefined_entry
    ldr     sp, =fpu_handover + HANDOVER_OWNER
    stmdb   sp, {r0-r3}
    mrs     r0, spsr
    tst     r0, #MODE_MASK & ~MODE_USER
    bne     instruction_is_a_fault
    cps     #MODE_SUPERVISOR
    mov     r1, sp
    cps     #MODE_UNDEFINED
    ldr     r2, [sp]
    ldr     r3, [r1, #FRAME_FPU]
    cmp     r3, #0
    cmpne   r1, r2
    beq     instruction_is_a_fault
    str     r1, [sp]
    tst     r0, #STATUS_THUMB
    subne   lr, lr, #2
    subeq   lr, lr, #4
    mov     r0, #FPEXC_ENABLE
    str     r0, [r1, #FRAME_FPU_ENABLE]
    vmsr    fpexc, r0
    mov     r0, #0
    str     r0, [r2, #FRAME_FPU_ENABLE]
    ldr     r2, [r2, #FRAME_FPU]
    vstm    r2!, {d0-d15}
    vstm    r2!, {d16-d31}
    vmrs    r0, fpscr
    str     r0, [r2]
    vldm    r3!, {d0-d15}
    vldm    r3!, {d16-d31}
    ldr     r0, [r3]
    vmsr    fpscr, r0
    ldmdb   sp, {r0-r3}
    movs    pc, lr

instruction_is_a_fault:
    ldmdb   sp, {r0-r3}
    save_frame 4
    mov     r0, r4
    b       undefined_instruction

path prefetch_abort_entry
    save_frame 4
    mov     r0, r4
    b       prefetch_abort

path data_abort_entry
    dsb                                 /* erratum 775420 */
    mrc     DFSR(sp)
    tst     sp, #FSR_HIGH_CODES
    bne     maybe_late
abort_is_a_fault:
    save_frame 8
    mov     r0, r4
    b       data_abort

/* It may have come anywhere, even in the kernel, so it stays in its own mode and on its own stack. */
maybe_late:
    ldr     sp, =abort_stack_top
    push    {r0-r3, ip, lr}
    mrs     r0, spsr
    bl      abort_is_put_off
    cmp     r0, #0
    pop     {r0-r3, ip, lr}
    beq     abort_is_a_fault
    subs    pc, lr, #8
