#include "usual.h"

int take(const void *bytes, size_t length) { return (int)length; }

int fill(uint16_t *words, size_t count, uint64_t *filled)
{
    for (*filled = 0; *filled < count; ++*filled)
        words[*filled] = 7;
    return (int)count;
}
