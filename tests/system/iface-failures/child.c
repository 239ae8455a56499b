#include "server.h"
#include <stdio.h>

int main(void)
{
    static uint8_t bytes[2000];
    uint32_t way = patina_process_arg();
    printf("unfinished");
    if (way == 0)
        checksum(bytes, sizeof bytes);
    else if (way == 1)
        store(bytes, -1);
    else if (way == 2)
        read_into(NULL);
    else
        crash();
    return puts(" and survived");
}
