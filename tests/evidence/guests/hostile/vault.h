/* The victim also serves the hostile component. */
#include <stddef.h>

int vault_reverse(const char *label, void *bytes, size_t length);
