#include "clients.h"

patina_process_t start(const char *name, uint32_t deed)
{
    patina_process_t process;
    CHECK(patina_process_create(&process, name, deed) == 0);
    return process;
}

void run(const char *name, uint32_t deed)
{
    int status;
    CHECK(patina_process_join(start(name, deed), &status) == 0 && status == 0);
}

/* The kills come a little later each time, and so fall all over the neighbour's calls. */
static void kill_in_calls(void)
{
    for (int round = 0; round < 60; round++) {
        int status;
        patina_process_t process = start("neighbour", KEEP_BUSY);
        usleep(1500 + 37 * round);
        CHECK(patina_process_kill(process) == 0 && patina_process_join(process, &status) == 0);
        CHECK(status == PATINA_STATUS_KILLED);
    }
}

int main(void)
{
    kill_in_calls();
    judge_files();
    judge_sockets();
    puts("passed");
    return 0;
}
