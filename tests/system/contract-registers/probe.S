    .syntax unified
    .arm
    .fpu vfpv3

.macro function name
    .global \name
    .type   \name, %function
\name:
.endm

.macro spread secret
    .irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31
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
    vstm    lr!, {d0-d15}
    vstm    lr!, {d16-d31}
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
