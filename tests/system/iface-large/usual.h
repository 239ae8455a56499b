#include <patina.h>

int take(const void *bytes, size_t length);
int fill(PATINA_OUT PATINA_PARTIAL uint16_t *words, size_t count, PATINA_OUT uint64_t *filled);
