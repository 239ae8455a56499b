#include <patina.h>
#ifndef STORE_NAME_BYTES
#define STORE_NAME_BYTES 16
#endif
struct entry {
    char name[STORE_NAME_BYTES];
    uint32_t size;
};
int store_first(PATINA_OUT struct entry *entry);
