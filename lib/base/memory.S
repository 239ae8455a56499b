/* The two routines that the compiler expects. The kernel and the managers have no C library, and
 * picolibc's, built for size, move a byte at a time. Aligned arguments make only aligned accesses. */
    .syntax unified

.macro routine name
    .section .text.\name, "ax"
    .weak   \name
    .type   \name, %function
\name:
    .cfi_sections .debug_frame
    .cfi_startproc
.endm

.macro end name
    .cfi_endproc
    .size   \name, . - \name
.endm

routine memcpy
    mov     ip, r0
    cmp     r2, #32
    bhs     4f
1:  subs    r2, r2, #4
    ldrhs   r3, [r1], #4
    strhs   r3, [ip], #4
    bhi     1b
    bxeq    lr
    adds    r2, r2, #4
    bxeq    lr
2:  ldrb    r3, [r1], #1
    strb    r3, [ip], #1
    subs    r2, r2, #1
    bne     2b
    bx      lr
4:  orr     r3, r0, r1
    tst     r3, #3
    bne     1b
    push    {r4-r10}
    .cfi_adjust_cfa_offset 28
5:  ldm     r1!, {r3-r10}
    stm     ip!, {r3-r10}
    sub     r2, r2, #32
    cmp     r2, #32
    bhs     5b
    pop     {r4-r10}
    .cfi_adjust_cfa_offset -28
    b       1b
end memcpy

routine memset
    mov     ip, r0
1:  tst     ip, #3
    cmpne   r2, #0
    strbne  r1, [ip], #1
    subne   r2, r2, #1
    bne     1b
    bfi     r1, r1, #8, #8
    bfi     r1, r1, #16, #16
    mov     r3, r1
    push    {r4, r5}
    .cfi_adjust_cfa_offset 8
    mov     r4, r1
    mov     r5, r1
2:  subs    r2, r2, #32
    stmhs   ip!, {r1, r3, r4, r5}
    stmhs   ip!, {r1, r3, r4, r5}
    bhs     2b
    pop     {r4, r5}
    .cfi_adjust_cfa_offset -8
    add     r2, r2, #32
3:  subs    r2, r2, #4
    strhs   r1, [ip], #4
    bhs     3b
    adds    r2, r2, #4
    bxeq    lr
4:  strb    r1, [ip], #1
    subs    r2, r2, #1
    bne     4b
    bx      lr
end memset
