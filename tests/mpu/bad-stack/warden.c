#include "orders.h"

#define CANARY 0xCA9A41E5
#define WORDS  32

static volatile uint32_t in_data[WORDS];

static void expect_fault(volatile struct orders *orders, uintptr_t pointer, enum way_in way_in)
{
    orders->stack_pointer = pointer;
    orders->way_in = way_in;
    patina_process_t wanderer = launch("wanderer", 0);
    /* This is the interrupt, and it must not get lost. */
    patina_time_t due = in(PATINA_MS(1));
    OK(patina_thread_sleep_until(due));
    CHECK(patina_time_current() - due < PATINA_US(5));
    EQUAL(reap(wanderer), PATINA_STATUS_FAULTED);
}

int main(void)
{
    volatile struct orders *orders = orders_map();
    volatile uint32_t on_stack[WORDS];
    for (int i = 0; i < WORDS; i++)
        in_data[i] = on_stack[i] = orders->canary[i] = CANARY;

    const uintptr_t pointers[] = {
        0,
        UINT32_MAX & -8,
        OWN_DATA,
        OWN_CODE,
        ABOVE_OWN_STACK,
        (uintptr_t)&in_data[WORDS / 2],
        (uintptr_t)&on_stack[WORDS / 2],
        (uintptr_t)&orders->canary[WORDS / 2],
        0x40002020, /* the kernel's timer */
        0x60000000, /* nothing */
        0xE000EDA8, /* the MPU */
    };
    for (size_t i = 0; i < sizeof pointers / sizeof *pointers; i++) {
        for (enum way_in way_in = 0; way_in < WAYS_IN; way_in++)
            expect_fault(orders, pointers[i], way_in);
    }
    for (int i = 0; i < WORDS; i++)
        CHECK(in_data[i] == CANARY && on_stack[i] == CANARY && orders->canary[i] == CANARY);

    orders->stack_pointer = FORGED_FRAME;
    EQUAL(reap(launch("wanderer", 0)), 0);
    return passed();
}
