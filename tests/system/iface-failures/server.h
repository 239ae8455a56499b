#include <patina.h>

uint32_t checksum(const void *bytes, size_t length);
void store(const uint8_t *bytes, int8_t length);
double read_into(PATINA_OUT uint32_t *word);
void crash(void);

long wide_count(const uint8_t *bytes, uint64_t length);
int signed_count(PATINA_COUNT(n) const uint32_t *words, int64_t n);
/* The caller must not take this value for a failure. */
uint32_t like_an_error(PATINA_OUT uint32_t *word);
int served(void);
