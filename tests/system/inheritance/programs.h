/* test_inheritance.py defines the sizes and writes the table. */
#include <stdint.h>

enum action { END, LOCK, LOCK_WITHIN, UNLOCK, SLEEP, WORK, SET_PRIORITY };

struct step {
    uint8_t action, target, amount;
};

struct script {
    uint8_t priority;
    struct step steps[STEPS + 1];
};

extern const struct script programs[PROGRAMS][THREADS];
