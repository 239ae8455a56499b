#include "../plan.h"

/* The composer has formed the kernel's objects, and has given the constructor no authority. */
void build_system(void) {}
