#include "../check.h"

int main(void)
{
    passed();
    return patina_thread_sleep_until(PATINA_MS(20) + 1500);
}
