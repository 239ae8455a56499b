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

/* Leaves r0-r5 as the component had them, and its ip in r8. The CPU's own writes can have failed only
 * if the check does too. */
.macro fetch_frame
    stmdb   sp, {r4-r11}
    mrs     r9, psp
    ldrd    r6, r7, [sp, #FRAME_BOTTOM]
    subs    r6, r9, r6
    cmp     r6, r7
    bhi     stack_is_bad
    ldm     r9, {r0-r3, r8, r10, r11, ip}
.endm

.macro keep_frame
    add     r9, #EXCEPTION_FRAME_BYTES
    stm     sp, {r8-r11, ip}
    strd    r0, r1, [sp, #FRAME_R0]
    strd    r2, r3, [sp, #FRAME_R0 + 8]
.endm

.macro save_frame
    fetch_frame
    keep_frame
.endm

/* Readies the CPU for the frame at sp. Keeps r4-r6. The MPU is off while a region is half written. */
.macro adopt_frame
    ldr     ip, [sp, #FRAME_DOMAIN]
    ldr     ip, [ip]
    ldm     ip!, {r2, r3}
    ldrd    r0, r1, [sp, #FRAME_TOKEN]
    strd    r0, r1, [r2]
    msr     basepri, r3
    ldr     lr, =MPU_RBAR
    movs    r0, #0
    str     r0, [lr, #MPU_CTRL - MPU_RBAR]
    ldm     ip!, {r0-r3, r7-r10}
    stm     lr, {r0-r3, r7-r10}
    ldm     ip, {r0-r3, r7, r8}
    ldrd    r9, r10, [sp, #FRAME_REGION]
    stm     lr, {r0-r3, r7-r10}
    movs    r0, #MPU_ON
    str     r0, [lr, #MPU_CTRL - MPU_RBAR]
    ldr     r0, [sp, #FRAME_FPU_ENABLE]
    str     r0, [lr, #CPACR - MPU_RBAR]
    dsb
.endm

/* Writes the exception frame for the frame at sp, with r0-r3 as they are. */
.macro stack_frame
    ldm     sp, {r8-r11, ip}
    stmdb   r9!, {r0-r3, r8, r10, r11, ip}
    msr     psp, r9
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
path system_call_entry
    fetch_frame
    cmp     r8, #SLOT_RETURN
    beq     path_return                 /* Such a frame is dead. */
    keep_frame
    ldr     r9, [sp, #FRAME_DOMAIN]
    ldrd    r6, r7, [r9, #DOMAIN_SLOTS]
    cmp     r8, r7
    bhs     no_capability
    ldrh    r8, [r6, r8, lsl #1]
    ldr     r6, =kernel_capabilities
    add     r8, r6, r8, lsl #4
    ldm     r8, {r6, r7, r11, pc}

no_capability:
    ldr     r11, =call_nothing
    /* Falls through. */

path path_call
    leave_frame
    mov     r0, r8
    add     r1, r4, #FRAME_R0
    mov     r2, r4
    blx     r11
    mov     sp, r4
    ldrd    r1, r2, [sp, #FRAME_R0 + 4]
    ldr     r3, [sp, #FRAME_R0 + 12]
    stack_frame
    ldmdb   sp, {r4-r11}
    leave

/* In these three, r6 is the server, r9 the client and r11 the entry. */
path path_invoke_past_gate
    ldr     r10, [r6, #DOMAIN_NUMBER]
    lsls    r10, #2
    add     r10, #THREAD_FRAMES
    movs    r4, #0
    movs    r5, #0
    b       invoke

path path_invoke
    movs    r4, #0
    movs    r5, #0
path path_invoke_wide
    ldr     r10, [r6, #4]               /* gate_offset */
invoke:
    ldr     ip, [sp, #FRAME_THREAD]
    ldr     r7, [ip, r10]
    cmp     r7, #0
    beq     no_frame
    mov     r8, sp
    mov     sp, r7
    strd    r8, r6, [sp, #FRAME_CALLER]
    str     ip, [sp, #FRAME_THREAD]     /* a keeper and a main thread may take turns on a frame */
    ldr     r6, [ip, #THREAD_ID]
enter_from_r9:
    ldr     r7, [r9, #DOMAIN_NUMBER]
    str     r7, [sp, #FRAME_TOKEN]
/* Enters the frame at sp at the address in r11, on an empty stack. r7 to r10 are left with the
 * frame's own regions. */
enter_afresh:
    ldr     r9, [sp, #FRAME_STACK]
    movs    r7, #0
    mov     r8, r7
    mov     ip, #STATUS_THUMB
    stmdb   r9!, {r0-r3, r7, r8, r11, ip}
    msr     psp, r9
    adopt_frame
    mov     r11, #0
    leave

no_frame:
    leave_frame
    mov     r0, r4
    mov     r1, r6
    b       fault_at_gate

/* The caller stays where it is, suspended, until the scheduler dispatches it. */
path path_scheduler
    ldr     ip, [sp, #FRAME_THREAD]
    str     sp, [ip, #THREAD_TOP]
    ldr     ip, =scheduler
    ldr     sp, [ip]
    movs    r6, #0
    b       enter_from_r9

path path_return
    ldr     r7, [sp, #FRAME_CALLER]
    cbz     r7, no_caller
    str     r8, [sp, #FRAME_CALLER]     /* r8 is SLOT_RETURN, which is 0 */
    mov     sp, r7
resume:
    stack_frame
    adopt_frame
    ldmdb   sp, {r4-r11}
    leave

no_caller:
    ldr     r7, =scheduler
    ldr     r7, [r7]
    cmp     sp, r7
    beq     path_ticks
    keep_frame
    b       no_capability

path path_ticks
    leave_frame
    bl      timer_ticks
    mov     sp, r4
    strd    r0, r1, [r9]
    ldmdb   sp, {r4-r11}
    leave

path path_alarm
    leave_frame
    bl      timer_arm
    mov     sp, r4
    ldmdb   sp, {r4-r11}
    leave

/* r6: the thread, r0-r1: the result of its call, unless it was interrupted instead. */
path path_dispatch
    ldrd    r4, r5, [r6]
    mov     sp, r5
    ldrd    r2, r3, [sp, #FRAME_R0 + 8]
    cmp     r4, #0
    beq     resume
    movs    r4, #0
    str     r4, [r6]
    mov     r0, r5
    /* Falls through. */

path frame_restore
    mov     sp, r0
    ldrd    r0, r1, [sp, #FRAME_R0]
    ldrd    r2, r3, [sp, #FRAME_R0 + 8]
    b       resume

/* The scheduler's two ways to let an interrupt in, which then enters it afresh. One that is pending
 * follows this exception at once. To idle, the scheduler goes on to a wfi: in here none would wake. */
path path_preemption_point
    movs    r7, #0
    msr     basepri, r7
    isb
    ldr     r6, =ICSR
    ldr     r6, [r6]
    ubfx    r6, r6, #12, #9             /* the pending vector */
    cbnz    r6, 1f
interrupts_were_let_in:
    movs    r7, #PRIORITY_INTERRUPT
    b       1f
path path_idle
    movs    r7, #0
1:  msr     basepri, r7
    ldmdb   sp, {r4-r11}
    leave

path interrupt_entry
    save_frame
    leave_frame
    ldr     ip, [r4, #FRAME_THREAD]
    movs    r3, #1
    strd    r3, r4, [ip]                /* interrupted, top */
    bl      timer_ticks
    mov     r9, r0
    mov     r10, r1
    bl      interrupt_take
    ldr     ip, =scheduler
    ldm     ip, {r7, r8, r11}
    mov     sp, r7
    ldm     r8, {r1-r6}                 /* over what is left of the thread's registers */
    mov     r2, r9
    mov     r3, r10
    b       enter_afresh

path fault_entry
    cmn     lr, #-RETURN_TO_COMPONENT
    bne     kernel_has_faulted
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
    ldr     r0, [sp, #24]               /* pc */
    ldr     sp, =kernel_stack_top
    b       kernel_fault

stack_is_bad:
    leave_frame
    mov     r0, r4
    mov     r1, r9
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
