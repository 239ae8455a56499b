#include "check.h"
#include "server.h"

int main(void)
{
    struct results results = {0};
    EQUAL(lock(INTERRUPT_MASK, &results), INTERRUPT_MASK);
    EQUAL(results.bytes, PAGE_SIZE);
    EQUAL(console_print("a"), 'a');
    return passed();
}
