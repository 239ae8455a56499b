/* Every way into and out of the kernel.
 *
 * While user code runs, sp_svc points at the running frame, so one instruction saves its registers
 * and one restores them. The kernel never hands one side's registers to the other: all but the
 * argument and result words are replaced on the way.
 *
 * A system call has its slot in ip, arguments in r0-r5 and results in r0-r3; it keeps the rest.
 * A server starts with the thread's id in r6, its stack in sp and TPIDRURO, and the caller's token
 * in TPIDRURW. Writing that last one also keeps user code from passing data on through it.
 *
 * A resident manager is in every address space, behind an ARM domain of its own; see mmu.c. Entering
 * one changes only DACR, and the last address space stays where it is.
 *
 * The composer assembles this file once for each value of FLUSH_PREDICTOR. */
#include "registers.h"
#include <kernel/abi.h>
#include "offsets.inc"
#include <ticks.h>
#ifdef WITH_HANDLERS
#include <handlers/peek.h>
#endif

    .syntax unified
    .arm
    .fpu vfpv3

#define FLUSH_never        0
#define FLUSH_applications 1
#define FLUSH_always       2

/* Against Spectre v2: no branch that was learnt before this steers what runs after it. */
.macro flush_predictor from
    .if     FLUSH_PREDICTOR >= \from
    mcr     BPIALL(r0)
    .endif
.endm

/* To the `struct space` in r8-r11, for the frame at sp. No table that holds a component's pages is ever
 * live under another's ASID. The exception return that follows is the last barrier. */
.macro switch_space access
    mcr     TTBR0(r8)
    isb
    dsb                                 /* erratum 754322 */
    .ifnb   \access                     /* Here, so that the micro-TLBs are emptied only once. */
    mcr     DACR(\access)
    .endif
    mcr     CONTEXTIDR(r9)
    isb
    mcr     TTBR0(r10)
    flush_predictor FLUSH_applications
    str     sp, [r11]                   /* last_entered: after the DSB, where a late abort is likely */
.endm

.macro switch_access access
    mcr     DACR(\access)
    flush_predictor FLUSH_always
.endm

/* A write to FPEXC stalls the pipeline, and most would change nothing. */
.macro set_fpu wanted, scratch
    vmrs    \scratch, fpexc
    cmp     \scratch, \wanted
    vmsrne  fpexc, \wanted
.endm

/* In the frame at sp, with r7 and ip as its `token` and `thread_pointer`. */
.macro go_on first
    mcr     TPIDRURW(r7)
    mcr     TPIDRURO(ip)
    ldmdb   sp, {\first-lr}^
    rfeia   sp
.endm

/* For an empty stack. The two scratch registers and r10 to lr get values that tell nothing of the caller. */
.macro load_afresh scratch1, scratch2
    ldmib   sp, {\scratch1, \scratch2, r10, r11, ip, sp, lr}^
.endm

.macro load_afresh_without_fpu scratch1, scratch2
    vmrs    r10, fpexc
    cmp     r10, #0
    load_afresh \scratch1, \scratch2
    vmsrne  fpexc, r10
.endm

/* At the address in lr. */
.macro start status, token=r11
    mcr     TPIDRURW(\token)
    .if     \status == STATUS_COMPONENT /* The scheduler has no use for it. */
    mcr     TPIDRURO(ip)
    .endif
    msr     spsr_fsxc, #\status
    movs    pc, lr
.endm

/* Goes on in the frame at sp, in any domain. The FPU is off. Keeps the registers below `first`. */
.macro resume first
    ldmib   sp, {r4, r5, r6, r7, ip}
    ldm     r5, {r4, r8, r9, r10, r11}
    cmp     r6, #0
    vmsrne  fpexc, r6
    mrc     CONTEXTIDR(r5)
    cmp     r9, r5
    cmpne   r9, #NO_TABLE_NEEDED
    bne     .Lelsewhere\@
    switch_access r4
    go_on   \first
.Lelsewhere\@:
    switch_space r4
    go_on   \first
.endm

/* r7: the token, ip: where the server's frame is listed. Leaves that frame at sp, and the thread's id in r6. */
.macro push_frame
    ldr     r6, [sp, #FRAME_THREAD]
    ldr     ip, [r6, ip]
    cmp     ip, #0
    beq     no_frame
    str     sp, [ip, #FRAME_CALLER]
    str     r7, [ip, #FRAME_TOKEN]
    mov     sp, ip
    ldr     r6, [r6, #THREAD_ID]
.endm

/* The caller is not resident, so DACR is right already. lr: the entry, r8-r11: the server's space. */
.macro invoke scratch1, scratch2
    push_frame
    switch_space
    ldr     r10, [sp, #FRAME_FPU_ENABLE]
    set_fpu r10, r11
    load_afresh \scratch1, \scratch2
    start   STATUS_COMPONENT
.endm

/* lr: the entry, r8-r9: the first words of the server's space. */
.macro invoke_resident scratch1, scratch2
    push_frame
    switch_access r8
    load_afresh_without_fpu \scratch1, \scratch2
    start   STATUS_COMPONENT
.endm

.macro find_frame_past_gate
    ldr     ip, [r6, #DOMAIN_NUMBER]
    lsl     ip, ip, #2
    add     ip, ip, #THREAD_FRAMES
.endm

/* ip is SLOT_RETURN, which is 0. */
.macro pop_frame
    ldr     r11, [sp, #FRAME_CALLER]
    str     ip, [sp, #FRAME_CALLER]
    mov     sp, r11
.endm

/* Saves user state after an exception other than a system call, and leaves the frame in r0. */
.macro save_frame lr_offset
    sub     lr, lr, #\lr_offset
    srsia   sp, #MODE_SUPERVISOR
    cps     #MODE_SUPERVISOR
    stmdb   sp, {r0-lr}^
    mov     r0, sp
    ldr     sp, =kernel_stack_top
.endm

.macro path name
    .global \name
    .type   \name, %function
\name:
.endm

    .section .text.hot, "ax"
    .balign 32
path vectors
    b       .
    b       undefined_entry
    ldr     pc, [sp, #FRAME_CALL_PATH]
    b       prefetch_abort_entry
    b       data_abort_entry
    b       .
    b       interrupt_entry
    b       .

/* A system call begins at the frame's `call_path`. At home that is this one. */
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
    ldmib   r6, {r8, r9, r10, r11, ip}
    invoke  r4, r5

path path_invoke_wide
    ldmib   r6, {r8, r9, r10, r11, ip}
    invoke  r8, r9

path path_invoke_past_gate
    ldmib   r6, {r8, r9, r10, r11}
    find_frame_past_gate
    invoke  r4, r5

path path_resident
    ldrd    r8, r9, [r6]
    ldr     ip, [r6, #DOMAIN_GATE]
    invoke_resident r4, r5

path path_resident_wide
    ldr     r8, [r6]
    ldr     ip, [r6, #DOMAIN_GATE]
    invoke_resident r8, r9

path path_resident_past_gate
    ldrd    r8, r9, [r6]
    find_frame_past_gate
    invoke_resident r4, r5

no_frame:
    mov     r0, sp
    ldr     r1, [sp, #FRAME_SLOTS]
    ldr     ip, [sp, #FRAME_IP]
    ldr     r1, [r1, ip, lsl #4]        /* the server */
    ldr     sp, =kernel_stack_top
    b       fault_at_gate

path path_from_server
    cmp     ip, #SLOT_RETURN
    bne     path_look_up
    pop_frame
    ldmib   sp, {r4, r5, r6, r7, ip}
    ldmib   r5, {r8, r9, r10, r11}
    switch_space
    set_fpu r6, r4
    go_on   r4

path path_from_resident
    cmp     ip, #SLOT_RETURN
    bne     path_look_up
    pop_frame
    resume  r4

/* r6: `scheduler`. The caller stays where it is, suspended, until the scheduler dispatches it. */
path path_scheduler
    ldm     r6, {r6, r8, r9}
    cmp     r6, #0
    bne     interrupt_comes_first
    ldr     ip, [sp, #FRAME_THREAD]
    str     sp, [ip, #THREAD_TOP]
    mov     sp, r9
    switch_access r8
    load_afresh_without_fpu r8, r9
    start   STATUS_SCHEDULER, token=r7

interrupt_comes_first:
    mov     r0, sp
    ldr     sp, =kernel_stack_top
    .weak   appointment_before_call     /* Without that extension, nothing comes here. */
    b       appointment_before_call

/* r0: the interrupt, r2-r3: its time. */
path scheduler_enter
    ldr     ip, =scheduler
    ldmib   ip, {r4, r5, lr}
    mov     sp, r5
    switch_access r4
    ldm     sp, {r1, r6, r7}            /* over what is left of the thread's registers */
    load_afresh_without_fpu r8, r9
    start   STATUS_SCHEDULER

/* It never comes back from SLOT_DISPATCH, so its registers are not saved. If r2 names a capability of
 * another kind, that call sees older registers of the scheduler's own. */
path path_from_scheduler
    cmp     ip, #SLOT_TICKS
    bge     not_a_dispatch
    srsia   sp, #MODE_SUPERVISOR
    ldrd    r6, r7, [sp, #FRAME_SLOTS]
    cmp     r2, r7
    addlo   ip, r6, r2, lsl #4
    ldmlo   ip, {r6, r7, lr, pc}
    ldr     lr, =call_nothing
    b       path_call

/* r6: the thread, r0-r1: the result of its call, unless it was interrupted instead, r3: its level. */
path path_dispatch
    ldm     r6, {r4, sp}
    str     r3, [r6]
    cmp     r4, #INTERRUPTED
    strdne  r0, r1, [sp, #FRAME_R0]
    clrex                               /* No reservation outlives a thread switch. */
    resume  r0

/* From anywhere. If the frame's space is the present one, the micro-TLBs keep their entries. */
path frame_restore
    mov     sp, r0
    clrex
    ldmib   sp, {r4, r5, r6, r7, ip}
    ldm     r5, {r4, r8, r9, r10, r11}
    set_fpu r6, r0
    mrc     CONTEXTIDR(r5)
    cmp     r9, r5
    cmpne   r9, #NO_TABLE_NEEDED
    bne     2f
    mrc     DACR(r5)
    cmp     r4, r5
    beq     1f
    switch_access r4
1:  go_on   r0
2:  switch_space r4
    go_on   r0

not_a_dispatch:
    bne     path_look_up
    /* Falls through. */

/* Nothing has been saved, and the scheduler expects to lose r2 and r3. */
path path_ticks
    read_ticks r0, r1, r2, r3
    movs    pc, lr

.macro arm_alarm
    ldr     r2, =scheduler
    strd    r0, r1, [r2, #SCHEDULER_ALARM]
#ifdef WITH_HANDLERS                    /* as handlers_cap_alarm() */
    ldr     r2, =handlers_due
    ldrd    r2, r3, [r2]
    cmp     r2, r0
    sbcs    ip, r3, r1
    movlo   r0, r2
    movlo   r1, r3
#endif
    arm_timer r0, r1, r2, r3
.endm

path path_alarm
    arm_alarm
    ldmdb   sp, {r6-lr}^
    rfeia   sp

path alarm_arm
    arm_alarm
    bx      lr

/* The scheduler's two ways to let an interrupt in, which then enters it afresh. */
path path_idle
    ldr     r6, [sp, #FRAME_THREAD]
    mov     r7, #0
    str     r7, [r6]                    /* its level */
1:  dsb
    wfi
#ifdef WITH_HANDLERS                    /* Only an interrupt that a handler has absorbed comes back here. */
    cpsie   i
    isb
    cpsid   i
    b       1b
#endif
path path_preemption_point
    cpsie   i
    isb
interrupts_were_let_in:
    cpsid   i
    ldmdb   sp, {r6-lr}^
    rfeia   sp

/* A handler runs in IRQ mode and on a stack of its own, so the running frame is left alone. */
path interrupt_entry
#ifdef WITH_HANDLERS
    ldr     sp, =handler_stack + HANDLER_STACK_TOP
    push    {r0-r3, ip, lr}
    peek_interrupt r1
    ldr     r0, =handlers_by_line
    cmp     r1, #CHIP_INTERRUPTS
    movhs   r1, #0
    ldr     r0, [r0, r1, lsl #2]
    cmp     r0, #0
    blne    handler_take
    cmp     r0, #0
    pop     {r0-r3, ip, lr}
    subsne  pc, lr, #4
#endif
    save_frame 4
    b       interrupt_arrive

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
    b       undefined_instruction

path prefetch_abort_entry
    save_frame 4
    b       prefetch_abort

path data_abort_entry
    dsb                                 /* erratum 775420 */
#ifdef WITH_HANDLERS
    mrs     sp, spsr
    and     sp, sp, #MODE_MASK
    cmp     sp, #MODE_IRQ
    beq     handler_has_aborted
#endif
    mrc     DFSR(sp)
    tst     sp, #FSR_HIGH_CODES
    bne     maybe_late
abort_is_a_fault:
    save_frame 8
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
