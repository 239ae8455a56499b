#include "secrets.h"

volatile uint32_t initialised[WORDS] = {[0 ... WORDS - 1] = SECRET_TAG + IF_SEALED + IN_IMAGE};
