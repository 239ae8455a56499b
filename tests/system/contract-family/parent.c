#include "parent.h"
#include "../check.h"

static int greetings;

int parent_greet(void) { return ++greetings; }
int parent_greetings(void) { return greetings; }
int parent_crash(void) { __builtin_trap(); }

int main(void)
{
    launch("child", 0);
    launch("slow_child", 0);
    return patina_thread_sleep_until(PATINA_FOREVER);
}
