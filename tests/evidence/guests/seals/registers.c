#include "registers.h"

__attribute__((naked)) void call_with_registers(void (*)(void), uint32_t)
{
    __asm__("push {r3-r11, lr}\n"
            ".irp number, 4, 5, 6, 7, 8, 9, 10, 11\n mov r\\number, r1\n .endr\n"
            "mov r1, #0\n blx r0\n"
            "pop {r3-r11, pc}");
}

__attribute__((naked)) int trip(uint32_t) { __asm__("b 1f\n bx lr\n 1: ldr r1, [r0]\n mov r0, #0\n bx lr"); }
