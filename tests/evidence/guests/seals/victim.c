#include "guest.h"
#include "registers.h"
#include "secrets.h"
#include "victim.h"
#include <stdlib.h>
#include <stubs/capmgr.h>
#include <stubs/chanmgr.h>
#include <stubs/console.h>
#include <stubs/evtmgr.h>
#include <stubs/procmgr.h>
#include <stubs/timermgr.h>

extern volatile uint32_t initialised[WORDS];
static volatile uint32_t zeroed[WORDS];
static volatile uint32_t *secrets[IN_REGISTERS], *window;
static uint32_t inits, whose;

static uint32_t secret(enum place place) { return SECRET_TAG + whose + place; }

static void hide(volatile uint32_t *words, enum place place)
{
    for (int i = 0; i < WORDS; i++)
        words[i] = secret(place);
    secrets[place] = words;
}

static int hide_on_stack(void *place)
{
    volatile uint32_t words[WORDS];
    hide(words, (enum place)(uintptr_t)place);
    return patina_thread_sleep_until(PATINA_FOREVER);
}

/* Deep in the keeper's stack, where no later call reaches. */
static __attribute__((noinline)) void hide_as_visitor(void)
{
    volatile uint32_t words[256];
    hide(words, ON_VISITORS_STACK);
}

int victim_spawn(void)
{
    return patina_thread_create(&(patina_thread_t){0}, hide_on_stack, (void *)ON_THREADS_STACK,
                                &(patina_thread_params_t){.priority = 20});
}

int patina_init(void)
{
    if (inits++ > 0)
        return 0;
    whose = initialised[0] - SECRET_TAG;
    secrets[IN_IMAGE] = initialised;
    hide(zeroed, IN_DATA);
    hide(malloc(sizeof zeroed), IN_HEAP);
    OK(patina_mem_shared_map_named("window", (void **)&window, NULL));
    OK(victim_spawn());
    hide_as_visitor();
    return 0;
}

int main(void) { return hide_on_stack((void *)ON_MAINS_STACK); }

static void call_capmgr(void) { capmgr_region_unmap(0); }
static void call_chanmgr(void) { chanmgr_share(0, 0, 0); }
static void call_console(void) { console_print(&(struct text){.bytes = "at work\n"}); }
static void call_evtmgr(void) { evtmgr_handler_delete(0); }
static void call_procmgr(void) { procmgr_restarts(); }
static void call_timermgr(void) { timermgr_start_once(0, 0); }

int victim_work(void)
{
    void (*const calls[])(void) = {call_capmgr,  call_chanmgr,  call_console,       call_evtmgr,
                                   call_procmgr, call_timermgr, patina_thread_yield};
    for (size_t i = 0; i < sizeof calls / sizeof *calls; i++)
        call_with_registers(calls[i], secret(IN_REGISTERS));
    return 0;
}

uint32_t victim_address(uint32_t place) { return (uintptr_t)secrets[place]; }
uint32_t victim_window(void) { return (uintptr_t)window; }

int victim_changes(void)
{
    int changes = (inits > 1) << PLACES;
    for (uint32_t place = 0; place < IN_REGISTERS; place++) {
        for (int i = 0; i < WORDS; i++)
            changes |= (secrets[place][i] != secret(place)) << place;
    }
    return changes;
}

int victim_use_region(void)
{
    uint32_t *address;
    OK(patina_mem_shared_map_named("window", (void **)&address, NULL));
    *address = 0;
    return 0;
}

int victim_use_channel(void)
{
    patina_channel_t channel;
    OK(patina_channel_create(&channel, NULL, 4, 2));
    return patina_channel_get_send(&(patina_endpoint_t){0}, channel);
}

int victim_trip(void) { return trip(secret(IN_REGISTERS)); }
void patina_client_ended(patina_component_t) {}
