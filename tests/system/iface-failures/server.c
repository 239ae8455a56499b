#include "server.h"
#include <stdlib.h>

static int calls;

uint32_t checksum(const void *bytes, size_t length) { return (uint32_t)++calls; }
void store(const uint8_t *bytes, int8_t length) { calls++; }
double read_into(uint32_t *word) { return ++calls; }
void crash(void) { abort(); }
long wide_count(const uint8_t *bytes, uint64_t length) { return ++calls; }
int signed_count(const uint32_t *words, int64_t n) { return ++calls; }
uint32_t like_an_error(uint32_t *word) { return *word = (uint32_t)-ECONNRESET; }
int served(void) { return calls; }
