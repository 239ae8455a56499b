#include <stddef.h>
#include <stdint.h>
struct setup {
    uint_fast8_t channel, gain;
};
int adc_setup(const struct setup *setup);
int adc_sum(const uint_fast16_t *samples, size_t count);
int adc_offset(int_fast16_t *offset);
