#include <patina.h>

int reverse(PATINA_COUNT(n) const uint8_t *from, PATINA_COUNT(n) PATINA_OUT uint8_t *to, int n);
