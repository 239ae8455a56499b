/* The interrupt controller. Interrupts never nest: the scheduler ranks them by their threads. */
#include "platform.h"
#include "registers.h"
#include <chip.h>

enum { WORDS = (CHIP_INTERRUPTS + 31) / 32, EACH_BYTE = 0x01010101 };
enum { ALARM_INTERRUPT = FIRST_INTERRUPT + CHIP_ALARM_IRQ };
enum { ALARM_IS_SYSTICK = ALARM_INTERRUPT == SYSTICK_EXCEPTION };

static uint32_t edges[WORDS];

static uint32_t word_of(uint32_t number) { return (number - FIRST_INTERRUPT) / 32; }
static uint32_t bit_of(uint32_t number) { return 1u << (number - FIRST_INTERRUPT) % 32; }
static void write_bit(uintptr_t bank, uint32_t number)
{
    system_register(bank)[word_of(number)] = bit_of(number);
}

void nvic_init(void)
{
    *system_register(SYSTICK_CONTROL) = 0;
    for (uint32_t word = 0; word < WORDS; word++) {
        system_register(NVIC_CLEAR_ENABLE)[word] = UINT32_MAX;
        system_register(NVIC_CLEAR_PENDING)[word] = UINT32_MAX;
    }
    for (uint32_t word = 0; word < (CHIP_INTERRUPTS + 3) / 4; word++)
        system_register(NVIC_PRIORITY)[word] = (uint32_t)PRIORITY_INTERRUPT * EACH_BYTE;
    *system_register(SHPR1) = 0;
    *system_register(SHPR2) = PRIORITY_CALL << 24;
    *system_register(SHPR3) = (uint32_t)PRIORITY_INTERRUPT << 24 | PRIORITY_CALL << 16;
    if (!ALARM_IS_SYSTICK)
        write_bit(NVIC_SET_ENABLE, ALARM_INTERRUPT);
}

bool interrupt_is_device(uint32_t number)
{
    return number - FIRST_INTERRUPT < CHIP_INTERRUPTS && number != ALARM_INTERRUPT;
}

void interrupt_mask(uint32_t number)
{
    write_bit(NVIC_CLEAR_ENABLE, number);
    barrier();
}

/* The NVIC latches a level too, long after its driver has dealt with it. If the line is still high, it
 * latches it again. */
void interrupt_unmask(uint32_t number)
{
    if (!(edges[word_of(number)] & bit_of(number)))
        write_bit(NVIC_CLEAR_PENDING, number);
    write_bit(NVIC_SET_ENABLE, number);
}

void interrupt_set_edge(uint32_t number) { edges[word_of(number)] |= bit_of(number); }

void interrupt_put_off(void)
{
    if (ALARM_IS_SYSTICK && active_exception() == SYSTICK_EXCEPTION)
        *system_register(ICSR) = ICSR_PEND_SYSTICK;
    else
        write_bit(NVIC_SET_PENDING, active_exception());
}

uint32_t interrupt_take(void)
{
    uint32_t number = active_exception();
    if (number == ALARM_INTERRUPT) {
        if (!handlers_keep_timer())
            timer_disarm();
        return INTERRUPT_ALARM;
    }
    interrupt_mask(number);
    return number;
}
