/* A stuck line with a handler, to add to another guest. */
#include "ticker.h"
#include <patina.h>
#include <stuck.bpf.h>

int main(void)
{
    patina_device_t line;
    patina_handler_t handler;
    if (patina_device_open(&line, STUCK) < 0 ||
        patina_handler_attach(&handler, &line, NULL, stuck_program, stuck_program_size) < 0)
        __builtin_trap();
    stick(line.registers);
    return patina_device_wait_until(&line, PATINA_FOREVER);
}
