#include "../check.h"
#include "large.h"
#include "usual.h"

enum { LARGE = 64 << 10, USUAL = 1024 };

static uint8_t from[LARGE + 1], to[LARGE + 1];
static uint16_t words[USUAL];

int main(void)
{
    for (int i = 0; i < LARGE; i++)
        from[i] = (uint8_t)(i % 251 + 1);
    EQUAL(reverse(from, to, LARGE), LARGE);
    for (int i = 0; i < LARGE; i++)
        EQUAL(to[i], from[LARGE - 1 - i]);
    EQUAL(to[LARGE], 0);
    EQUAL(reverse(from, to, LARGE + 1), -EMSGSIZE);
    EQUAL(take(from, USUAL), USUAL);
    EQUAL(take(from, USUAL + 1), -EMSGSIZE);

    uint64_t filled;
    int most = (USUAL - sizeof filled) / sizeof *words;
    EQUAL(fill(words, 3, &filled), 3);
    EQUAL(fill(words, SIZE_MAX, &filled), most);
    CHECK(filled == most && words[most - 1] == 7 && words[most] == 0);
    return passed();
}
