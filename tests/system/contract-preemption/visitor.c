#include "server.h"

int main(void)
{
    while (server_count() > 0) {
    }
    return 1;
}
