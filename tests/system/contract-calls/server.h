#include <patina.h>
#include <stdbool.h>

enum colour { RED, GREEN = 70000 };

struct sample {
    int8_t channel;
    double value;
};

int calls_served(void);
int narrow(int8_t a, uint16_t b, bool c, enum colour d);
int wide(int32_t a, int64_t b, float c, double d, struct sample e);
int text_length(const char *text);
int sum_bytes(const void *bytes, size_t length);
int double_each(int32_t *values, size_t count);
int scale(const struct sample *factor, struct sample *sample);
/* These two give the number of bytes that did not start as zero. */
int fill_bytes(PATINA_OUT void *bytes, size_t length, uint8_t value);
int fill_sample(PATINA_OUT struct sample *sample);
int copy_bytes(const void *from, size_t length, PATINA_OUT void *to, size_t capacity);
int join_texts(const char *first, const char *second);
int identify(PATINA_OUT patina_component_t *caller, PATINA_OUT patina_thread_t *thread);
