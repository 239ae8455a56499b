/* The STM32's ports, with SYSCFG and EXTI for edges. Line n watches pin n of any one port. */
#include "controller.h"
#include <package.h>

static patina_device_t pins, edges;

static struct {
    uint32_t modes, open_drain, speeds, pulls, levels, driven, set_and_reset, unused[249];
} volatile *ports;

enum { PINS_IN_PORT = 16 };
enum mode { MODE_INPUT, MODE_OUTPUT, MODE_DEVICE, MODE_ANALOGUE, MODE_BITS = 3 };

static struct {
    uint32_t system[2], port_of_line[4], unused[250];
    uint32_t watched, wakes, on_rise, on_fall, raise, seen;
} volatile *lines;

#define PIN_LINES 0xFFFFu /* The others come from devices. */

static void set_bits(volatile uint32_t *word, uint32_t bits, bool on)
{
    *word = on ? *word | bits : *word & ~bits;
}

/* A line that is not watched still interrupts for an edge that it has seen. */
static void ignore_lines(uint32_t bits)
{
    set_bits(&lines->watched, bits, false);
    lines->seen = bits;
    (void)lines->seen; /* The write has arrived after this. */
}

int controller_start(void)
{
    int error = patina_device_open(&pins, PACKAGE_DEVICE);
    if (!error)
        error = patina_device_open(&edges, PACKAGE_COMPANION);
    if (error)
        return error;
    ports = pins.registers;
    lines = edges.registers;
    ignore_lines(PIN_LINES);
    error = gpio_serve(&pins);
    return error ? error : gpio_serve(&edges);
}

static unsigned port_of(unsigned pin) { return pin / PINS_IN_PORT; }
unsigned controller_line(unsigned pin) { return pin % PINS_IN_PORT; }

bool controller_has(unsigned pin)
{
    return (ports[port_of(pin)].modes >> controller_line(pin) * 2 & MODE_BITS) <= MODE_OUTPUT;
}

bool controller_read(unsigned pin) { return ports[port_of(pin)].levels >> controller_line(pin) & 1; }

void controller_write(unsigned pin, bool level)
{
    ports[port_of(pin)].set_and_reset = (level ? 1u : 1u << PINS_IN_PORT) << controller_line(pin);
}

static void set_mode(unsigned pin, enum mode mode)
{
    volatile uint32_t *modes = &ports[port_of(pin)].modes;
    unsigned shift = controller_line(pin) * 2;
    *modes = (*modes & ~((uint32_t)MODE_BITS << shift)) | (uint32_t)mode << shift;
}

void controller_drive(unsigned pin, bool level)
{
    controller_write(pin, level);
    set_mode(pin, MODE_OUTPUT);
}

void controller_release(unsigned pin) { set_mode(pin, MODE_INPUT); }

/* The change to another port can look like an edge, so that comes first. */
void controller_watch(unsigned pin, enum gpio_edge edge)
{
    unsigned line = controller_line(pin), shift = line % 4 * 4;
    volatile uint32_t *choice = &lines->port_of_line[line / 4];
    *choice = (*choice & ~(0xFu << shift)) | port_of(pin) << shift;
    set_bits(&lines->on_rise, 1u << line, edge & GPIO_RISING);
    set_bits(&lines->on_fall, 1u << line, edge & GPIO_FALLING);
    lines->seen = 1u << line;
    set_bits(&lines->watched, 1u << line, true);
}

void controller_ignore(unsigned pin) { ignore_lines(1u << controller_line(pin)); }

void controller_take_edges(void)
{
    uint32_t raised = lines->seen & lines->watched & PIN_LINES;
    ignore_lines(raised);
    for (; raised; raised &= raised - 1)
        gpio_saw_edge((unsigned)__builtin_ctz(raised));
}
