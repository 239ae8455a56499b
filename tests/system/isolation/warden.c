/* Has the intruder try each address of the table, and prints those that did not stop it. */
#include "../check.h"
#include "table.h"

int main(void)
{
    int tried = 0;
    for (; table[tried]; tried++) {
        if (reap(launch("intruder", table[tried])) != PATINA_STATUS_FAULTED)
            patina_io_print("reached %lu\n", (unsigned long)table[tried]);
        nap(PATINA_MS(50)); /* for the console to print the report */
    }
    patina_io_print("tried %d\n", tried);
    return 0;
}
