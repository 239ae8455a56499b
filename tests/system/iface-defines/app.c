#include "../check.h"
#include "store.h"
static struct {
    struct entry entry;
    volatile uint32_t next[4];
} mine = {.next = {7, 7, 7, 7}};
int main(void)
{
    OK(store_first(&mine.entry));
    patina_io_print("size %lu; the words after the struct: %lu %lu %lu %lu\n", mine.entry.size, mine.next[0],
                    mine.next[1], mine.next[2], mine.next[3]);
    EQUAL(mine.next[0], 7);
    EQUAL(mine.entry.size, 123);
    return passed();
}
