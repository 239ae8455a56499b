/* Takes all that it can, and faults at a random point on the way. Its first and last runs get to the
 * end, and say what they got. */
#include "hoard.h"
#include "witness.h"

static int fault_later(void *)
{
    uint32_t random_state = SEED + patina_process_restarts() * 0x10001u;
    OK(patina_thread_sleep_until(from_now(random_next(&random_state) % PATINA_US(80))));
    __builtin_trap();
}

int main(void)
{
    unsigned restarts = patina_process_restarts();
    bool is_census = restarts == 0 || restarts == RESTARTS;
    if (!is_census)
        spawn(fault_later, NULL, 20);

    patina_component_t witness;
    OK(patina_component_find(&witness, "witness"));
    OK(patina_process_create(&(patina_process_t){0}, "child", 0));
    struct hoard hoard = hoard_objects(15);
    if (!is_census) {
        OK(patina_channel_share(hoard.channel, witness, PATINA_SEND));
        OK(patina_mem_shared_share(hoard.region, witness, PATINA_READ));
        OK(witness_borrow(hoard.channel.id, hoard.region.id));
    }
    hoard_pages(&hoard);
    if (!is_census)
        return patina_thread_sleep_until(PATINA_FOREVER);
    hoard_print(&hoard);
    if (restarts == RESTARTS)
        witness_finish();
    __builtin_trap();
}
