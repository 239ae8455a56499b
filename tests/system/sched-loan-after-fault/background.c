#include "server.h"
#include "../task.h"
int main(void)
{
    patina_thread_sleep_until(START);
    serve(1);       /* the server faults while this thread holds its mutex */
    spin(50000000); /* 50 ms of its own work, at priority 1 and on a 10% budget */
    return 0;
}
