#include "../check.h"
#include "server.h"

static int sleep_in_server(void *unused) { return server_sleep(); }

int main(void)
{
    EQUAL(server_count(), -ECONNRESET);

    patina_process_t server = launch("server", 10);
    EQUAL(server_count(), 11);
    patina_thread_t visitor = start(sleep_in_server, NULL, 30);
    OK(patina_process_kill(server));
    EQUAL(server_count(), -ECONNRESET);
    EQUAL(join(visitor), -ECONNRESET);
    EQUAL(reap(server), PATINA_STATUS_KILLED);
    EQUAL(server_count(), -ECONNRESET);

    server = launch("server", 20);
    for (int run = 0; run < 2; run++) {
        EQUAL(server_count(), 21);
        EQUAL(server_crash(), -ECONNRESET);
    }
    EQUAL(server_count(), -ECONNRESET);
    EQUAL(reap(server), PATINA_STATUS_FAULTED);
    return passed();
}
