#include "keys.h"
char keys_next(char key) { return key == '\xC8' ? '\xC9' : 0; }
