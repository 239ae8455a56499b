#include <patina.h>

struct readings {
    int32_t water, air; /* in thousandths of a degree Celsius */
};

/* Drives the heater at `power` thousandths for the next millisecond, and reads both sensors. */
int sensors_exchange(int power, PATINA_OUT struct readings *readings);
