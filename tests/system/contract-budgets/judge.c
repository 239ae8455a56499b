#include "../check.h"
#include "bus.h"
#include "crowd.h"

/* In 60 periods the budget gives 6,000 pieces of 1 us, or five slices to each thread. */
static void many_threads_share_a_small_budget(void)
{
    const volatile uint32_t *pieces;
    uint32_t before[SPINNERS], total = 0;
    OK(patina_mem_shared_map_named("turns", (void **)&pieces, &(size_t){0}));
    patina_process_t crowd = launch("crowd", 0);
    while (pieces[SPINNERS - 1] == 0)
        nap(PATINA_MS(1));
    for (int i = 0; i < SPINNERS; i++)
        before[i] = pieces[i];
    nap(PATINA_MS(60));
    for (int i = 0; i < SPINNERS; i++) {
        CHECK(pieces[i] - before[i] >= 55 && pieces[i] - before[i] <= 120);
        total += pieces[i] - before[i];
    }
    CHECK(total > 4800 && total <= 6100);
    OK(patina_process_kill(crowd));
    EQUAL(reap(crowd), PATINA_STATUS_KILLED);
}

static int acquire(void *unused) { return bus_acquire(); }

/* The holder spins outside the server, and the server's keeper is less urgent than it. */
static void a_loan_ends_with_its_server(void)
{
    patina_process_t bus = launch("bus", 0);
    launch("holder", 0);
    nap(PATINA_MS(5));
    patina_thread_t waiter = start(acquire, NULL, 40);
    nap(PATINA_MS(1));
    OK(patina_process_kill(bus));
    int status;
    OK(patina_thread_join_until(waiter, &status, in(PATINA_US(100))));
    EQUAL(status, -ECONNRESET);
}

int main(void)
{
    many_threads_share_a_small_budget();
    a_loan_ends_with_its_server();
    return passed();
}
