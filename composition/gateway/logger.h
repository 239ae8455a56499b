#include <patina.h>

/* Reads the present file of samples, and returns the count. Clients cannot reach the logger's folder. */
int logger_read(uint32_t offset, PATINA_PARTIAL PATINA_FILLED void *bytes, size_t size);
