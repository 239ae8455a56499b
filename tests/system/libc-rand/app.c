#include "../check.h"
#include <stdlib.h>
int patina_init(void)
{
    srand(12345);
    return 0;
}
static int draw(void *unused) { return rand(); }
int main(void)
{
    int after_init = rand();
    srand(12345);
    int seeded = rand();
    int one = join(start(draw, NULL, 10)), two = join(start(draw, NULL, 10));
    patina_io_print("after init %d, seeded %d, threads %d %d\n", after_init, seeded, one, two);
    EQUAL(after_init, seeded);
    CHECK(one != two);
    return passed();
}
