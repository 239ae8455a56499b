/* A sealed domain's pages lie in the pool, and it alone maps them. */
#include "../../sealed/seal.h"

bool seals_own_page(uintptr_t address) { return within(kernel_sealed_plan.pages, address); }
