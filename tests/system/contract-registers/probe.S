    .syntax unified

#if __ARM_ARCH_PROFILE == 'M'
#define DOUBLES 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15
#else
#define DOUBLES 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31
#endif

.macro function name
    .global \name
    .type   \name, %function
\name:
.endm

.macro spread secret
    .irp n, DOUBLES
    vmov    d\n, \secret, \secret
    .endr
    .irp n, 1,2,3,4,5,6,7,8,9,10,11,12
    mov     r\n, \secret
    .endr
.endm

/* To the struct registers at lr. */
.macro record
    stm     lr!, {r0-r12}
    vmrs    r1, fpscr
    str     r1, [lr], #4
    .irp n, DOUBLES
    vstm    lr!, {d\n}
    .endr
.endm

function call_with_secret
    push    {r2, r4-r11, lr}
    vpush   {d8-d15}
    mov     lr, r0
    spread  r1
    blx     lr
    ldr     lr, [sp, #64]
    record
    vpop    {d8-d15}
    pop     {r2, r4-r11, pc}

function record_registers
    push    {r0, lr}
    mov     lr, r0
    record
    pop     {r0, pc}

function spill_secret
    spread  r0
    bx      lr
