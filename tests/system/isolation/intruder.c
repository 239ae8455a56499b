#include "table.h"
#include "vault.h"
#include <patina.h>

/* "bx lr", in data. */
uint32_t own_data = 0xE12FFF1E;
const uint32_t own_constant = 0xE12FFF1E;

int main(void)
{
    uint32_t order = patina_process_arg();
    volatile uint32_t *address = (volatile uint32_t *)(order & ~ACCESS_BITS);
    __asm__ volatile("" : : "r"(&own_data), "r"(&own_constant));
    vault_count(); /* Having just been in the server must not help. */
    if ((order & ACCESS_BITS) == READ)
        (void)*address;
    else if ((order & ACCESS_BITS) == WRITE)
        *address = own_data;
    else
        ((void (*)(void))address)();
    return 0;
}
