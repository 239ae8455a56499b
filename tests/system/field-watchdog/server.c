#include "server.h"
#include <patina.h>

int server_work(int hang)
{
    while (hang)
        __asm__ volatile("");
    return patina_process_restarts();
}
