#include "adc.h"
int adc_setup(const struct setup *setup) { return setup->channel * 100 + setup->gain; }
int adc_sum(const uint_fast16_t *samples, size_t count)
{
    int s = 0;
    while (count--)
        s += *samples++;
    return s;
}
int adc_offset(int_fast16_t *offset)
{
    *offset = -5;
    return 0;
}
