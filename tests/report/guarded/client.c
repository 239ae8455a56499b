#include "graced.h"
#include "lawless.h"

int main(void) { return graced_spin() + lawless_spin(); }
