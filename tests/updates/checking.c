/* Runs the device's check on the host. In: the keys' count and the keys, the system, the slot, the present
 * version, and then files, each after its size. Out: a line with each verdict. */
#include "slotmgr/check.h"
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

/* Each gets a block of just its size, so that the sanitizer sees a read past either end. */
static void *take(size_t size)
{
    void *bytes = malloc(size);
    if (fread(bytes, 1, size, stdin) != size)
        exit(2);
    return bytes;
}

static bool take_number(uint32_t *number) { return fread(number, sizeof *number, 1, stdin) == 1; }

int main(void)
{
    struct expected expected = {0};
    take_number(&expected.signers.count);
    expected.signers.keys = take((size_t)expected.signers.count * UPDATE_KEY_BYTES);
    expected.system = take(UPDATE_SYSTEM_BYTES);
    expected.slot = take(UPDATE_NAME_BYTES);
    take_number(&expected.present_version);
    for (uint32_t size; take_number(&size);) {
        uint8_t *file = take(size);
        printf("%d\n", update_check(file, size, &expected, &(struct update_header){0}));
        free(file);
    }
    return 0;
}
