/* Every way into and out of the kernel.
 *
 * While user code runs, the main stack pointer points at the running frame. The CPU saves eight
 * registers on a stack that the component controls. So the kernel first checks that they lie within the
 * frame's own stack, then copies them, and writes them anew on the way out. It trusts nothing there
 * in between.
 *
 * A system call has its slot in ip, arguments in r0-r5 and results in r0-r3; it keeps the rest.
 * A server starts with the thread's id in r6. */
#include "registers.h"
#include <kernel/abi.h>
#include "offsets.inc"

    .syntax unified
    .thumb

/* Leaves r0-r11 as the component had them, its ip in lr, and ip at the rest of the exception frame. The
 * CPU's own writes can have failed only if the check does too. */
.macro fetch_frame
    mrs     ip, psp
    ldrd    r0, r1, [sp, #FRAME_BOTTOM]
    subs    r0, ip, r0
    cmp     r0, r1
    bhi     stack_is_bad
    ldm     ip!, {r0-r3, lr}
.endm

.macro keep_frame
    stmdb   sp, {r0-r11}
    mov     r8, lr
    add     r9, ip, #12
    ldm     ip, {r10, r11, ip}
    stm     sp, {r8-r11, ip}
.endm

.macro save_frame
    fetch_frame
    keep_frame
.endm

/* Readies the MPU and the FPU for the frame at sp, with its domain's regions at ip. Keeps r4-r6. The MPU is
 * off while a region is half written. */
.macro protect zero
    ldr     r11, =MPU_RBAR
    str     \zero, [r11, #MPU_CTRL - MPU_RBAR]
    ldm     ip!, {r0-r3, r7-r10}
    stm     r11, {r0-r3, r7-r10}
    ldm     ip, {r0-r3, r7, r8}
    ldrd    r9, r10, [sp, #FRAME_REGION]
    stm     r11, {r0-r3, r7-r10}
    movs    r0, #MPU_ON
    str     r0, [r11, #MPU_CTRL - MPU_RBAR]
    ldr     r0, [sp, #FRAME_FPU_ENABLE]
    str     r0, [r11, #CPACR - MPU_RBAR]
    dsb
.endm

/* Enters the frame at sp at the address in r11, on an empty stack. r7 is the token, ip the domain's protection
 * and r8 is 0. r7 to r10 are left with the frame's own regions. */
.macro enter_afresh
    ldr     r9, [sp, #FRAME_STACK]
    ldr     lr, [ip], #4
    strd    r7, r9, [lr]
    mov     lr, #STATUS_THUMB
    stmdb   r9!, {r0-r3, r7, r8, r11, lr}
    msr     psp, r9
    protect r8
    leave
.endm

/* Writes the exception frame for the frame at sp, with r0-r3 as they are. */
.macro stack_frame
    ldm     sp, {r8-r11, ip}
    stmdb   r9!, {r0-r3, r8, r10, r11, ip}
    msr     psp, r9
.endm

/* Goes on in the frame at sp, in any domain, with r0-r3 as they are. lr is 0. */
.macro resume
    stack_frame
    ldr     ip, [sp, #FRAME_DOMAIN]
    ldr     ip, [ip]
    ldr     r2, [ip], #4
    ldrd    r0, r1, [sp, #FRAME_TOKEN]
    strd    r0, r1, [r2]
    protect lr
    ldmdb   sp, {r4-r11}
    leave
.endm

/* The return is the last barrier, and ends any reservation. */
.macro leave
    ldr     pc, =RETURN_TO_COMPONENT
.endm

/* Calls C on the kernel's own stack, with the frame in r4. */
.macro leave_frame
    mov     r4, sp
    ldr     sp, =kernel_stack_top
.endm

.macro path name
    .global \name
    .type   \name, %function
\name:
.endm

    .text
/* r8: the slot. Leaves the caller's domain in r9, the capability's address in r6, and its members in r8 and r11. */
.macro look_up
    ldr     r9, [sp, #FRAME_DOMAIN]
    ldrd    r6, r7, [r9, #DOMAIN_SLOTS]
    cmp     r8, r7
    bhs     no_capability
.if TABLE_ENTRY_BYTES == 1
    ldrb    r8, [r6, r8]
.else
    ldrh    r8, [r6, r8, lsl #1]
.endif
    ldr     r6, =kernel_capabilities
.if CAPABILITY_STRIDE == 16
    add     r6, r6, r8, lsl #4
.else
    add     r8, r8, r8, lsl #1
    add     r6, r6, r8, lsl #2
.endif
    ldm     r6, {r8, r11, pc}
.endm

path system_call_entry
    fetch_frame
    cmp     lr, #SLOT_RETURN
    ble     frame_may_be_dead
ordinary_call:
    keep_frame
    look_up

/* Nobody comes back from SLOT_RETURN or from SLOT_DISPATCH, so their registers are not saved. */
frame_may_be_dead:
    bne     maybe_dispatch
    ldr     ip, [sp, #FRAME_CALLER]
    cmp     ip, #0
    beq     no_caller
    str     lr, [sp, #FRAME_CALLER]     /* lr is SLOT_RETURN, which is 0 */
    mov     sp, ip
    resume

/* For the scheduler that is SLOT_TICKS. */
no_caller:
    ldr     r1, =scheduler
    ldr     r1, [r1, #SCHEDULER_FRAME]
    cmp     sp, r1
    bne     refuse
    ldr     sp, =kernel_stack_top
    bl      timer_ticks
    mrs     r2, psp
    strd    r0, r1, [r2]
    ldr     r2, =scheduler
    ldr     sp, [r2, #SCHEDULER_FRAME]
    leave

/* If r2 names a capability of another kind, that call sees older registers of the scheduler's own. */
maybe_dispatch:
    ldr     lr, =scheduler
    ldr     lr, [lr, #SCHEDULER_FRAME]
    cmp     sp, lr
    bne     refuse
    mov     r8, r2
    look_up

/* The slot is empty, or past the table. */
refuse:
    fetch_frame
    b       ordinary_call

no_capability:
    ldr     r11, =call_nothing
    /* Falls through. */

path path_call
    leave_frame
    mov     r0, r6
    add     r1, r4, #FRAME_R0
    mov     r2, r4
    blx     r11
    mov     sp, r4
    ldrd    r1, r2, [sp, #FRAME_R0 + 4]
    ldr     r3, [sp, #FRAME_R0 + 12]
    stack_frame
    ldmdb   sp, {r4-r11}
    leave

/* In these three, r8 is the server, r9 the client and r11 the entry. */
path path_invoke_past_gate
    ldr     ip, [r8]
    ldr     r10, [r8, #DOMAIN_NUMBER]
    lsls    r10, #2
    movs    r4, #0
    movs    r5, #0
    b       invoke

path path_invoke
    movs    r4, #0
    movs    r5, #0
path path_invoke_wide
    ldrd    ip, r10, [r8]               /* space, gate_offset */
invoke:
    ldr     lr, [sp, #FRAME_THREAD]
    ldrd    r6, r7, [lr, #THREAD_ID]    /* and its frames */
    ldr     r7, [r7, r10]
    cbz     r7, no_frame
    str     sp, [r7, #FRAME_CALLER]
    mov     sp, r7
    ldr     r7, [r9, #DOMAIN_NUMBER]
    strd    r8, r7, [sp, #FRAME_DOMAIN]
    str     lr, [sp, #FRAME_THREAD]     /* threads may take turns on a frame */
    mov     r8, #0
    enter_afresh

no_frame:
    leave_frame
    mov     r0, r4
    mov     r1, r8
    b       fault_at_gate

/* r8: `scheduler`. The caller stays where it is, suspended, until the scheduler dispatches it. */
path path_scheduler
    ldm     r8, {r8, ip, lr}
    cmp     r8, #0
    bne     interrupt_comes_first
    ldr     r7, [sp, #FRAME_THREAD]
    str     sp, [r7, #THREAD_TOP]
    ldr     r7, [r9, #DOMAIN_NUMBER]
enter_scheduler:
    mov     sp, lr
    str     r7, [sp, #FRAME_TOKEN]
    movs    r6, #PRIORITY_INTERRUPT
    msr     basepri, r6
    enter_afresh

interrupt_comes_first:
    leave_frame
    mov     r0, r4
    .weak   appointment_before_call     /* Without that extension, nothing comes here. */
    b       appointment_before_call

/* r0: the interrupt, r2-r3: its time. */
path scheduler_enter
    ldr     r1, =scheduler
    ldm     r1, {r4, r5, r6, r11}       /* over what is left of the thread's registers */
    mov     ip, r5
    mov     lr, r6
    movs    r7, #0
    mov     r8, r7
    b       enter_scheduler

path path_alarm
    leave_frame
    bl      alarm_arm
    mov     sp, r4
    ldmdb   sp, {r4-r11}
    leave

/* r8: the thread, r0-r1: the result of its call, unless it was interrupted instead, r3: its level. */
path path_dispatch
    ldrd    r4, r5, [r8]
    str     r3, [r8]
    mov     sp, r5
    mov     lr, #0
    msr     basepri, lr
    cmp     r4, #INTERRUPTED
    beq     restore_all
restore:
    ldrd    r2, r3, [sp, #FRAME_R0 + 8]
    resume

/* Interrupts stay as they were in the component that was left. */
path frame_restore
    mov     sp, r0
    mov     lr, #0
restore_all:
    ldrd    r0, r1, [sp, #FRAME_R0]
    b       restore

/* The scheduler's two ways to let an interrupt in, which then enters it afresh. One that is pending
 * follows this exception at once. To idle, the scheduler goes on to a wfi: in here none would wake. */
path path_preemption_point
    movs    r7, #0
    msr     basepri, r7
    isb
    ldr     r6, =ICSR
    ldr     r6, [r6]
    ubfx    r5, r6, #12, #9             /* the pending vector */
    cbnz    r5, interrupt_is_pending
interrupts_were_let_in:
    movs    r7, #PRIORITY_INTERRUPT
    b       1f
path path_idle
    movs    r7, #0
    ldr     r6, [sp, #FRAME_THREAD]
    str     r7, [r6]                    /* its level */
1:  msr     basepri, r7
2:  ldmdb   sp, {r4-r11}
    leave

/* Renode 1.16 names a vector when there is none. The scheduler would then go on unmasked. */
interrupt_is_pending:
    tst     r6, #ICSR_PEND_SYSTICK | ICSR_DEVICE_IS_PENDING
#ifdef WITH_HANDLERS                    /* If a handler absorbs it, the scheduler must make this call again. */
    beq     interrupts_were_let_in
    mrs     r5, psp
    ldr     r6, [r5, #STACKED_PC]
    subs    r6, #2
    str     r6, [r5, #STACKED_PC]
    b       2b
#else
    bne     2b
    b       interrupts_were_let_in
#endif

/* A handler runs on a stack of its own, so the running frame is left alone. */
path interrupt_entry
#ifdef WITH_HANDLERS
    mrs     r1, ipsr
    ldr     r0, =handlers_by_line
    ldr     r0, [r0, r1, lsl #2]
    cbz     r0, 1f
    mov     r2, sp
    ldr     sp, =handler_stack + HANDLER_STACK_TOP
    push    {r2, lr}
    bl      handler_take
    pop     {r2, lr}
    mov     sp, r2
    cbz     r0, 1f
    bx      lr
1:
#endif
    save_frame
    mov     r0, sp
    ldr     sp, =kernel_stack_top
    b       interrupt_arrive

path fault_entry
    cmn     lr, #-RETURN_TO_COMPONENT
#ifdef WITH_HANDLERS
    bne.w   handler_may_have_faulted
    .global kernel_has_faulted
    .type   kernel_has_faulted, %function
#else
    bne     kernel_has_faulted
#endif
    ldr     ip, =CFSR
    ldr     r0, [ip]
    cmp     r0, #NO_COPROCESSOR
    beq     hand_over_fpu
component_has_faulted:
    save_frame
    leave_frame
    mov     r0, r4
    b       component_fault

kernel_has_faulted:
    ldr     r0, [sp, #STACKED_PC]
    ldr     sp, =kernel_stack_top
    b       kernel_fault

stack_is_bad:
    stmdb   sp, {r4-r11}
    leave_frame
    mov     r0, r4
    mov     r1, ip
    b       stack_fault

/* To the running frame, unless that has it or may not. ip is CFSR and r0 its value, by which the CPU saved
 * r0-r3 and ip without an error. No other thread runs meanwhile, so they are taken back from there. */
hand_over_fpu:
    mrs     r1, psp
    ldrd    r2, r3, [sp, #FRAME_BOTTOM]
    subs    r1, r2
    cmp     r1, r3
    bhi     component_has_faulted
    ldr     r1, [sp, #FRAME_FPU]
    cbz     r1, 3f
    ldr     r3, =fpu_owner
    ldr     r2, [r3]
    cmp     sp, r2
    beq     component_has_faulted
    str     sp, [r3]
    str     r0, [ip]
    mov     r0, #CPACR_FPU
    str     r0, [sp, #FRAME_FPU_ENABLE]
    str     r0, [ip, #CPACR - CFSR]
    dsb
    isb
    movs    r3, #0
    cbz     r2, 1f
    str     r3, [r2, #FRAME_FPU_ENABLE]
    ldr     r2, [r2, #FRAME_FPU]
    vstm    r2!, {s0-s31}
    vmrs    r0, fpscr
    str     r0, [r2]
1:  ldr     r0, [r1, #FPU_STATUS]
    cmp     r0, #FPU_UNUSED
    beq     first_use
2:  vldm    r1, {s0-s31}
    vmsr    fpscr, r0
    bx      lr
3:  b       component_has_faulted

first_use:
    movs    r0, #FPU_STATUS
4:  subs    r0, #8
    add     r2, r1, r0
    strd    r3, r3, [r2]
    bne     4b
    b       2b
