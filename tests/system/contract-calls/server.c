#include "server.h"
#include <string.h>

static int calls;

static int count_nonzero(const void *bytes, size_t length)
{
    int count = 0;
    for (size_t i = 0; i < length; i++)
        count += ((const uint8_t *)bytes)[i] != 0;
    return count;
}

int calls_served(void) { return calls; }
int narrow(int8_t a, uint16_t b, bool c, enum colour d) { return a + b + c + (int)d; }
int join_texts(const char *first, const char *second) { return text_length(first) + text_length(second); }

int wide(int32_t a, int64_t b, float c, double d, struct sample e)
{
    return a == -1 && b == INT64_MIN + 1 && c == 0.5f && d == 1e300 && e.channel == -3 && e.value == 2.25;
}

int text_length(const char *text)
{
    calls++;
    return (int)strlen(text);
}

int sum_bytes(const void *bytes, size_t length)
{
    int sum = 0;
    calls++;
    for (size_t i = 0; i < length; i++)
        sum += ((const uint8_t *)bytes)[i];
    if (length > 0)
        *(uint8_t *)bytes = 0; /* Only its own copy. */
    return sum;
}

int double_each(int32_t *values, size_t count)
{
    calls++;
    for (size_t i = 0; i < count; i++)
        values[i] *= 2;
    return 0;
}

int scale(const struct sample *factor, struct sample *sample)
{
    sample->value *= factor->value;
    return (int)((uintptr_t)sample % _Alignof(struct sample));
}

int fill_bytes(void *bytes, size_t length, uint8_t value)
{
    int dirty = count_nonzero(bytes, length);
    calls++;
    memset(bytes, value, length);
    return dirty;
}

int fill_sample(struct sample *sample)
{
    int dirty = count_nonzero(sample, sizeof *sample);
    sample->channel = 4;
    return dirty;
}

int copy_bytes(const void *from, size_t length, void *to, size_t capacity)
{
    memcpy(to, from, length < capacity ? length : capacity);
    return 0;
}

int identify(patina_component_t *caller, patina_thread_t *thread)
{
    *caller = patina_component_caller();
    *thread = patina_thread_self();
    return 0;
}
