#include "middle.h"
#include "server.h"
#include <patina.h>

int middle_restarts(void) { return (int)patina_process_restarts(); }
int middle_spin_beyond(void) { return server_spin(); }

/* It is in the server nearly all of the time, but never for long. */
int middle_poll_beyond(void)
{
    for (;;)
        server_work(70);
}
