/* What the composer would write for the I2C driver. */
#define PACKAGE_CLOCK_HZ 42000000u
#define OPTION_TIMEOUT   25000000
#ifndef OPTION_HZ
#define OPTION_HZ 100000
#endif
