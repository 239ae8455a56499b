#include "lawless.h"

/* Nothing can get its thread back, and its keeper never runs. The report comes all the same. */
int main(void) { return lawless_spin(); }
