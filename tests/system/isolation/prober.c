/* Calls every slot but those of the table, which are the ones that it was given, with every operation. */
#include "../check.h"
#include "table.h"
#include "vault.h"

#define SLOT_CLOCK 1
#define OPERATIONS 9

static int call_slot(uint32_t slot, uint32_t operation)
{
    register uint32_t r0 __asm__("r0") = operation, ip __asm__("ip") = slot;
    __asm__ volatile("svc 0" : "+r"(r0) : "r"(ip) : "r1", "r2", "r3", "memory");
    return (int)r0;
}

static void expect_nothing_in(uint32_t slot)
{
    for (int i = 0; table[i]; i++) {
        if (table[i] == slot)
            return;
    }
    for (uint32_t operation = 0; operation < OPERATIONS; operation++) {
        if (call_slot(slot, operation) != -EPERM)
            patina_io_print("FAILED: slot %lu answers\n", (unsigned long)slot);
    }
}

int main(void)
{
    EQUAL(vault_count(), 1);
    CHECK(call_slot(SLOT_CLOCK, 0) > 0);
    for (uint32_t slot = 0; slot < 1024; slot++)
        expect_nothing_in(slot);
    /* Numbers that a shift or a signed comparison would turn into a slot that is there. */
    for (int bit = 10; bit < 32; bit++)
        expect_nothing_in(1u << bit | SLOT_CLOCK);
    for (uint32_t back = 1; back < 64; back++)
        expect_nothing_in(-back);
    return passed();
}
