#include "../check.h"
#include "parent.h"

int main(void)
{
    for (int run = 0; run < 3; run++) {
        nap(PATINA_MS(5));
        EQUAL(parent_greetings(), 4);
        EQUAL(parent_crash(), -ECONNRESET);
    }
    return passed();
}
