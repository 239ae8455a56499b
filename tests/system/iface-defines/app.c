#include "../check.h"
#include "store.h"
static struct {
    struct entry entry;
    volatile uint32_t next[4];
} mine = {.next = {7, 7, 7, 7}};
int main(void)
{
    OK(store_first(&mine.entry));
    for (int i = 0; i < 4; i++)
        EQUAL(mine.next[i], 7);
    EQUAL(mine.entry.size, 123);
    return passed();
}
