/* The channel `targets` carries one of these temperatures, in degrees Celsius, as an int. */
#ifndef THERMOSTAT_H
#define THERMOSTAT_H

enum { NIGHT = 16, DAY = 21 };

#endif
