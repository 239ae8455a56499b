/* Samples a second, from 1 to 1000. */
int sensor_set_rate(unsigned rate);
/* Has its thread fault. */
int sensor_crash(void);
