#ifndef ESTIMATOR_H
#define ESTIMATOR_H

#include <patina.h>

int estimator_update(float pitch_rate, float tilt, PATINA_OUT float *pitch);

#endif
