#include "server.h"
#include "../check.h"

int server_ping(void) { return 0; }

int main(void)
{
    passed();
    patina_thread_sleep_until(THE_END);
#ifdef FAULTS
    __builtin_trap();
#endif
    return 0;
}
