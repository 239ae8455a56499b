    .syntax unified
    .text

/* int NAME(void): 0 if r0-r3, ip and the flags outlast a conditional first use of the FPU. */
.macro first_use name
    .global \name
    .type   \name, %function
\name:
    movs    r0, #1
    movs    r1, #2
    movs    r2, #4
    movs    r3, #8
    mov     ip, #16
    cmp     r0, #1
    itee    eq
    vmoveq  s1, r1
    movne   r0, #0
    movne   r1, #0
    it      ne
    movne   r2, #0
    add     r0, r1
    add     r0, r2
    add     r0, r3
    add     r0, ip
    vmov    r1, s1
    add     r0, r1
    subs    r0, #33
    bx      lr
.endm

    first_use first_use_in_own_set
    .thumb
    first_use first_use_in_thumb
