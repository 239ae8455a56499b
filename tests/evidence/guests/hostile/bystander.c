/* Counts the time that is left for the least urgent component. An instruction takes 1 ns. */
#include "notes.h"

int main(void)
{
    for (volatile struct notes *notes = notes_map();; notes->spare_us++) {
        uint32_t rounds = 500;
        __asm__ volatile("1: subs %0, %0, #1\n bne 1b" : "+r"(rounds) : : "cc");
    }
}
