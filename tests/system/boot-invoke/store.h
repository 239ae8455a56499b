#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct point {
    int16_t x, y;
};
typedef struct {
    uint32_t puts;
    uint64_t bytes;
    char last_key[12];
} store_stats_t;
enum rounding { ROUND_DOWN, ROUND_UP };

int store_caller(void);
int store_sum(int a, int b, int c, int d, int e, int f, int g);
int store_wide(int8_t small, uint64_t wide, bool negate, int64_t *out);
int store_scale(double value, float factor, enum rounding rounding);
int store_move(struct point by, const struct point *from, struct point *to);
int store_put(const char *key, const void *value, size_t length);
int store_get(const char *key, void *value, size_t capacity);
int store_stats(store_stats_t *out);
