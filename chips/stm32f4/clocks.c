/* From the 16 MHz of a reset, or from whatever a loader has left, to 168 MHz. */
#include "clocks.h"
#include <chip.h>
#include <chip/registers.h>
#include <stdbool.h>

enum {
    RCC_CONTROL = CHIP_CLOCKS + 0x00,
    RCC_PLL = CHIP_CLOCKS + 0x04,
    RCC_CONFIGURATION = CHIP_CLOCKS + 0x08,
    RCC_APB1_ENABLE = CHIP_CLOCKS + 0x40,

    /* Of RCC_CONTROL. The bit above each says that it is ready. */
    INTERNAL_ON = 1 << 0,
    CRYSTAL_ON = 1 << 16,
    PLL_ON = 1 << 24,

    /* Of RCC_CONFIGURATION. */
    USE_PLL = 2 << 0,
    IN_USE = 3 << 2,
    PLL_IN_USE = 2 << 2,
    APB1_AT_A_QUARTER = 5 << 10,
    APB2_AT_HALF = 4 << 13,

    APB1_TIM5 = 1 << 3,
    APB1_POWER = 1 << 28,
    POWER_FULL_VOLTAGE = 1 << 14,

    FLASH_WAIT_STATES = 5, /* from 2.7 V up */
    FLASH_PREFETCH = 1 << 8,
    FLASH_CACHES = 3 << 9,
};

#define INTERNAL_HZ     16000000
#define PLL_FIELDS      0x0F437FFFu
#define PLL_USE_CRYSTAL (1u << 22)
#define IDENTITY        (CHIP_CPU + 0x42000)

/* The manual gives revision A the first. By an erratum it reads as the second, which is an STM32F2's. */
#define REVISION_A         0x10000413u
#define REVISION_A_AS_MADE 0x20000411u
#define REVISION_AND_PART  0xFFFF0FFFu

/* At 16 MHz a poll takes at least 5 cycles. The PLL needs up to 0.3 ms, and a crystal about 2. */
#define POLLS_A_MILLISECOND 3200

static void change(uintptr_t address, uint32_t clear, uint32_t set)
{
    register_write(address, (register_read(address) & ~clear) | set);
}

static bool comes_to(uintptr_t address, uint32_t bits, uint32_t wanted, uint32_t milliseconds)
{
    for (uint32_t polls = 0; polls < milliseconds * POLLS_A_MILLISECOND; polls++) {
        if ((register_read(address) & bits) == wanted)
            return true;
    }
    return false;
}

static bool start(uint32_t oscillator, uint32_t milliseconds)
{
    change(RCC_CONTROL, 0, oscillator);
    return comes_to(RCC_CONTROL, oscillator << 1, oscillator << 1, milliseconds);
}

/* The PLL and the voltage can be changed only while the PLL is off. */
static void leave_pll(void)
{
    start(INTERNAL_ON, 1);
    change(RCC_CONFIGURATION, 3, 0);
    comes_to(RCC_CONFIGURATION, IN_USE, 0, 1);
    change(RCC_CONTROL, PLL_ON, 0);
    comes_to(RCC_CONTROL, PLL_ON << 1, 0, 1);
}

/* Its oscillator runs at 336 MHz. Half of that is for the CPU, and a seventh for USB. An input of 2 MHz
 * gives the least jitter. */
static uint32_t pll_from(uint32_t hz)
{
    uint32_t input = hz % 2000000 ? 1000000 : 2000000;
    return hz / input | 2 * CPU_HZ / input << 6 | 7 << 24;
}

void clocks_start(void)
{
    leave_pll();
    change(RCC_APB1_ENABLE, 0, APB1_TIM5 | APB1_POWER);
    register_read(RCC_APB1_ENABLE); /* A device's clock takes a moment. */
    change(CHIP_POWER, 0, POWER_FULL_VOLTAGE);

    uint32_t identity = register_read(IDENTITY) & REVISION_AND_PART;
    bool can_prefetch = identity != REVISION_A && identity != REVISION_A_AS_MADE;
    register_write(CHIP_FLASH_CONTROL,
                   FLASH_WAIT_STATES | FLASH_CACHES | (can_prefetch ? FLASH_PREFETCH : 0));
    register_read(CHIP_FLASH_CONTROL); /* They hold from here on. */

    /* With a broken crystal the system runs all the same, within about 1% of its speed. */
    bool has_crystal = CHIP_CRYSTAL_HZ && start(CRYSTAL_ON, 100);
    change(RCC_PLL, PLL_FIELDS,
           has_crystal ? pll_from(CHIP_CRYSTAL_HZ) | PLL_USE_CRYSTAL : pll_from(INTERNAL_HZ));
    register_write(RCC_CONFIGURATION, APB1_AT_A_QUARTER | APB2_AT_HALF);
    start(PLL_ON, 1);
    change(RCC_CONFIGURATION, 0, USE_PLL);
    comes_to(RCC_CONFIGURATION, IN_USE, PLL_IN_USE, 1);
}
