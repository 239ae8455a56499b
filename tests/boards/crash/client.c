#include <errno.h>
#include <server.h>

int main(void)
{
    int resets = 0;
    for (enum way way = 0; way < WAY_COUNT; way++)
        resets += crash(way) == -ECONNRESET; /* crash */
    return resets;
}
