#include <stdint.h>

void call_with_registers(void (*function)(void), uint32_t value);
int trip(uint32_t address);
