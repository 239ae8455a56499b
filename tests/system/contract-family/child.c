#include "../check.h"
#include "parent.h"
#include "relay.h"

int main(void)
{
    CHECK(parent_greet() > 0);
    CHECK(relay_greet() > 0);
    return patina_thread_sleep_until(PATINA_FOREVER);
}
