/* The clocks as clocks.c sets them. The rates of the devices in chip.toml follow from these. */
#ifndef STM32F4_CLOCKS_H
#define STM32F4_CLOCKS_H

#define CPU_HZ 168000000

void clocks_start(void);

#endif
