#include "sums.h"

int sum_up_to(int last) { return last * (last + 1) / 2; }
