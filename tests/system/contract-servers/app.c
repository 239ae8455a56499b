#include "../check.h"
#include "server.h"

static int wait_in_server(void *kind)
{
    int result = server_wait((enum wait)(intptr_t)kind);
    mark('r');
    return result;
}

static void killing_a_thread_cancels_its_waits(void)
{
    for (enum wait kind = SLEEP; kind < MUTEX; kind++) {
        patina_thread_t thread = start(wait_in_server, (void *)kind, 20);
        EQUAL(server_outcome(), 1);
        OK(patina_thread_kill(thread));
        EQUAL(join(thread), PATINA_STATUS_KILLED);
        EQUAL(server_outcome(), -ECANCELED);
    }

    OK(server_lock());
    patina_thread_t thread = start(wait_in_server, (void *)MUTEX, 20);
    OK(patina_thread_kill(thread));
    EQUAL(patina_thread_join_until(thread, NULL, in(PATINA_US(100))), -ETIMEDOUT);
    OK(server_unlock());
    EQUAL(join(thread), PATINA_STATUS_KILLED);
    OK(server_outcome());
    TRAIL("");
}

static void the_server_hears_of_each_end(const char *name)
{
    patina_component_t client;
    OK(patina_component_find(&client, name));
    OK(reap(launch(name, WAITS)));
    EQUAL(server_endings(client.id), 1);
    for (enum wait kind = SLEEP; kind < MUTEX; kind++) {
        patina_process_t process = launch(name, kind);
        nap(PATINA_MS(1));
        EQUAL(server_endings(client.id), 1 + kind);
        OK(patina_process_kill(process));
        EQUAL(reap(process), PATINA_STATUS_KILLED);
        EQUAL(server_outcome(), -ECANCELED);
        EQUAL(server_endings(client.id), 2 + kind);
    }
}

static void a_fault_returns_every_caller(void)
{
    patina_thread_t threads[WAITS];
    OK(server_lock());
    for (enum wait kind = SLEEP; kind < WAITS; kind++)
        threads[kind] = start(wait_in_server, (void *)kind, 20);
    EQUAL(server_crash(), -ECONNRESET);
    for (enum wait kind = SLEEP; kind < WAITS; kind++)
        EQUAL(join(threads[kind]), -ECONNRESET);
    EQUAL(server_outcome(), -ECONNRESET);
    EQUAL(reap(launch("client", SLEEP)), -ECONNRESET);
    nap(PATINA_US(10)); /* The thread that faulted can still wait. */
}

int main(void)
{
    killing_a_thread_cancels_its_waits();
    the_server_hears_of_each_end("client");
    the_server_hears_of_each_end("slow_client");
    a_fault_returns_every_caller();
    return passed();
}
