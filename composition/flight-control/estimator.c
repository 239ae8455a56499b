/* A complementary filter: the gyroscope in the short run, the accelerometer in the long. */
#include "estimator.h"

int estimator_update(float pitch_rate, float tilt, float *pitch)
{
    static float estimate;
    estimate = 0.98F * (estimate + pitch_rate * 0.001F) + 0.02F * tilt;
    *pitch = estimate;
    return 0;
}
