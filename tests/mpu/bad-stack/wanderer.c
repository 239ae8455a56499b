#include "orders.h"

#define EXCEPTION_FRAME_WORDS 9

static uint64_t own_data[16];
static uint32_t *volatile spinners_stack;
static volatile int forged;

/* On the main thread's stack lie its pc and status, while it is preempted. */
static int forge_frame(void *unused)
{
    while (!spinners_stack)
        nap(PATINA_US(20));
    for (int word = 1; word <= EXCEPTION_FRAME_WORDS; word++)
        spinners_stack[-word] = UINT32_MAX;
    forged = 1;
    return 0;
}

static int outlive_forgery(void)
{
    uint32_t *stack;
    patina_thread_t forger = start(forge_frame, NULL, 15);
    __asm__ volatile("mov %0, sp" : "=r"(stack));
    spinners_stack = stack;
    while (!forged) {
    }
    return join(forger);
}

int main(void)
{
    volatile struct orders *orders = orders_map();
    uintptr_t pointer = orders->stack_pointer;
    if (pointer == FORGED_FRAME)
        return outlive_forgery();
    if (pointer == OWN_DATA)
        pointer = (uintptr_t)&own_data[8];
    else if (pointer == OWN_CODE)
        pointer = ((uintptr_t)main + 32) & -8;
    else if (pointer == ABOVE_OWN_STACK)
        pointer = (uintptr_t)__builtin_frame_address(0) + 1024;

    if (orders->way_in == SYSTEM_CALL)
        __asm__ volatile("mov ip, #1\n mov sp, %0\n svc 0\n b ." : : "r"(pointer) : "ip");
    if (orders->way_in == FAULT)
        __asm__ volatile("mov sp, %0\n udf #0" : : "r"(pointer));
    __asm__ volatile("mov sp, %0\n b ." : : "r"(pointer));
    return 1;
}
