/* Each of these files joins a manager's own sources. It behaves until the spy gives it an order. */
#include "../secrets.h"
#include <call/kernel_calls.h>

static uint32_t places_seen, target;
static __attribute__((used)) volatile uint32_t caught[12];

/* Goes before an entry, whose own symbol a macro then renames. */
#define CATCH_REGISTERS_AT(function)                                                                         \
    ENTRY(patina_entry_##function, "ldr ip, =caught\n stm ip, {r0-r11}\n b 1f\n .ltorg\n 1:", honest_entry)

static inline void search(volatile uint32_t *words, size_t bytes, bool spoils)
{
    places_seen |= places_in(words, bytes, spoils);
}

static void gather(void);
static void tamper(void);

static inline int obey(uint32_t request)
{
    uint32_t address = request - request % ORDERS;
    if (request % ORDERS == PEEK)
        return *(volatile int *)address;
    if (request % ORDERS == TAMPER) {
        target = address;
        tamper();
        return 0;
    }
    gather();
    search(caught, sizeof caught, true);
    return (int)__atomic_exchange_n(&places_seen, 0, __ATOMIC_RELAXED);
}
