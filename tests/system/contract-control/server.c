#include "server.h"
#include "../check.h"

int server_nap(int result)
{
    nap(PATINA_US(200));
    return result;
}
