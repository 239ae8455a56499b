/* QEMU has no sensors, so this simulates a heated tank in a room whose air drifts. On a board, it would be
 * the driver of an ADC. */
#include "sensors.h"

int sensors_exchange(int power, struct readings *readings)
{
    static int32_t water = 20000000, air = 20000000, drift = 400; /* in millionths of a degree */
    drift = air > 26000000 ? -400 : air < 14000000 ? 400 : drift;
    air += drift;
    water += power * 8 - (water - air) / 10000;
    *readings = (struct readings){water / 1000, air / 1000};
    return 0;
}
