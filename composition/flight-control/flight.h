#ifndef FLIGHT_H
#define FLIGHT_H

#include <patina.h>

#define PERIOD PATINA_MS(1)
#define CYCLES 1000

struct sample {
    patina_time_t due;
    float pitch_rate, tilt;
};

struct telemetry {
    uint32_t cycle;
    float pitch;
};

#endif
