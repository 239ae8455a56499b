#include <patina.h>

/* Writes a greeting for `name`. Returns how many there have been, or a negative errno value. */
int greeter_greet(const char *name, PATINA_OUT char *greeting, size_t capacity);
