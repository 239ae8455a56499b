/* The interrupt controller. Interrupts never nest: the scheduler ranks them by their threads. */
#include "zynq.h"
#include <chip/port.h>

enum {
    CPU_CONTROL = 0x00,
    CPU_PRIORITY_MASK = 0x04,
    CPU_ACKNOWLEDGE = 0x0C,
    CPU_END = 0x10,

    DISTRIBUTOR_CONTROL = 0x000,
    SET_ENABLE = 0x100,
    CLEAR_ENABLE = 0x180,
    CLEAR_PENDING = 0x280,
    PRIORITY = 0x400,
    TARGETS = 0x800,
    CONFIGURATION = 0xC00,
    RAISE_IN_SOFTWARE = 0xF00,
    TO_THIS_CORE = 2 << 24,

    BUS_ERROR_INTERRUPT = 0,
    NUMBER_MASK = 0x3FF,
};

static void write_bit(uint32_t bank, uint32_t number)
{
    *device_register(GIC_DISTRIBUTOR, bank + number / 32 * 4) = 1u << number % 32;
}

void gic_init(void)
{
    *device_register(GIC_DISTRIBUTOR, DISTRIBUTOR_CONTROL) = 0;
    for (uint32_t number = 0; number < CHIP_INTERRUPTS; number++) {
        write_bit(CLEAR_ENABLE, number);
        write_bit(CLEAR_PENDING, number);
    }
    for (uint32_t number = 0; number < CHIP_INTERRUPTS; number += 4) {
        *device_register(GIC_DISTRIBUTOR, PRIORITY + number) = 0x80808080;
        *device_register(GIC_DISTRIBUTOR, TARGETS + number) = 0x01010101;
    }
    /* Level-sensitive until a device's entry in the plan says otherwise. */
    for (uint32_t number = CHIP_FIRST_IRQ; number < CHIP_INTERRUPTS; number += 16)
        *device_register(GIC_DISTRIBUTOR, CONFIGURATION + number / 4) = 0x55555555;

    write_bit(SET_ENABLE, BUS_ERROR_INTERRUPT);
    write_bit(SET_ENABLE, CHIP_ALARM_IRQ);
    *device_register(GIC_DISTRIBUTOR, DISTRIBUTOR_CONTROL) = 1;
    *device_register(GIC_CPU, CPU_PRIORITY_MASK) = 0xF8;
    *device_register(GIC_CPU, CPU_CONTROL) = 1;
}

bool interrupt_is_device(uint32_t number) { return number >= CHIP_FIRST_IRQ && number < CHIP_INTERRUPTS; }
void interrupt_mask(uint32_t number) { write_bit(CLEAR_ENABLE, number); }
void interrupt_unmask(uint32_t number) { write_bit(SET_ENABLE, number); }

void interrupt_set_edge(uint32_t number)
{
    *device_register(GIC_DISTRIBUTOR, CONFIGURATION + number / 16 * 4) |= 2u << number % 16 * 2;
}

void soc_raise_bus_error(void)
{
    *device_register(GIC_DISTRIBUTOR, RAISE_IN_SOFTWARE) = TO_THIS_CORE | BUS_ERROR_INTERRUPT;
}

static __attribute__((noinline)) uint32_t take_other(uint32_t acknowledged)
{
    if ((acknowledged & NUMBER_MASK) < CHIP_INTERRUPTS)
        *device_register(GIC_CPU, CPU_END) = acknowledged;
    return acknowledged == BUS_ERROR_INTERRUPT ? bus_error_take() : INTERRUPT_NONE;
}

/* A repeated alarm (erratum 740657) is harmless: the scheduler reads the clock and arms it again. */
uint32_t interrupt_take(void)
{
    uint32_t acknowledged = *device_register(GIC_CPU, CPU_ACKNOWLEDGE), taken = INTERRUPT_ALARM;
    if (acknowledged == CHIP_ALARM_IRQ) {
        timer_disarm();
    } else if (interrupt_is_device(acknowledged)) {
        interrupt_mask(acknowledged);
        taken = acknowledged;
    } else {
        return take_other(acknowledged);
    }
    *device_register(GIC_CPU, CPU_END) = acknowledged;
    return taken;
}
