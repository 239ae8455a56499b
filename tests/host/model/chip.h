/* The addresses that the Zynq's manual gives. */
#define CHIP_SLCR     0xF8000000u
#define CHIP_WATCHDOG 0xF8005000u
