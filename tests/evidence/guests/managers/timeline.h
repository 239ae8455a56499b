/* The user's call may fault a manager, halfway through everybody else's work. */
#include "guest.h"

#define STEPS     20
#define STEP      PATINA_MS(1)
#define START     PATINA_MS(100)
#define HALFWAY   (START + STEPS / 2 * STEP + STEP / 2)
#define AFTER_ALL (START + 2 * STEPS * STEP)
