#include "server.h"

int lock(enum grant grant, struct results *results)
{
    results->bytes = PAGE_SIZE;
    return (int)grant;
}

int console_print(const char *text) { return text[0]; }
