/* A careless boot loader, for a system at 0x8000. */
    .syntax unified
    .thumb

    .word   0x20001000
    .word   _start

    .global _start
    .type   _start, %function
_start:
    cpsid   if
    ldr     r0, =0xE000ED00
    ldr     r1, =1 << 26                /* ICSR: SysTick is pending */
    str     r1, [r0, #0x04]
    ldr     r1, =0x05FA0700             /* AIRCR: no exception preempts another */
    str     r1, [r0, #0x0C]
    movs    r1, #6                      /* SCR: deep sleep after each exception */
    str     r1, [r0, #0x10]
    ldr     r0, =0x8000
    ldr     pc, [r0, #4]
