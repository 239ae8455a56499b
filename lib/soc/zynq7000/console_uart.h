#include <uart/cadence.h>
