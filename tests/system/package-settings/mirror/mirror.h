#include <stdbool.h>

int mirror_check(bool is_rich);
