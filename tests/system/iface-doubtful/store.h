#include <stddef.h>
#include <stdint.h>

struct setting {
    uint32_t rate;
};

int store_register(uint8_t *value, uint8_t number);
int store_configure(const struct setting *setting, uint32_t size);
int store_select(char *path);
int store_truncate(const char *path, size_t new_size);
