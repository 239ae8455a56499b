#include "server.h"
#include <patina.h>

int server_work(int hang)
{
    while (hang) /* NOLINT(bugprone-infinite-loop) */
        __asm__ volatile("");
    return patina_process_restarts();
}
