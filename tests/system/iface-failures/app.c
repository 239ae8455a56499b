#include "../check.h"
#include "server.h"

int main(void)
{
    static uint32_t words[4];
    EQUAL(wide_count((uint8_t *)words, (1ull << 32) + 1), -EMSGSIZE);
    EQUAL(signed_count(words, (1ll << 32) + 1), -EMSGSIZE);
    EQUAL(signed_count(words, (1 << 30) + 1), -EMSGSIZE);
    EQUAL(signed_count(words, -(1ll << 32) + 1), -EINVAL);
    CHECK(like_an_error(words) == (uint32_t)-ECONNRESET && words[0] == (uint32_t)-ECONNRESET);

    for (uint32_t way = 0; way < 3; way++)
        EQUAL(reap(launch("child", way)), PATINA_STATUS_FAULTED);
    EQUAL(served(), 0);
    EQUAL(reap(launch("child", 3)), PATINA_STATUS_FAULTED);
    return passed();
}
