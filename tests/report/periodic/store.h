#include <stdint.h>

/* Holds the store's one mutex for so long. */
int store_hold(uint32_t nanoseconds);
int store_paint(void);
int store_mark(void);
