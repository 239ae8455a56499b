#include "guest.h"
#include "ticker.h"
#include <stuck.bpf.h>
#include <touch.bpf.h>

int main(void)
{
    patina_device_t line, absent;
    patina_handler_t handler;
    OK(patina_device_open(&line, STUCK));
    OK(patina_device_open(&absent, "absent"));
    stick(line.registers);
    /* Whatever the last run attached is gone. */
    OK(patina_device_wait_until(&line, from_now(PATINA_MS(1))));
    if (patina_process_arg() == TOUCHES_NOTHING)
        OK(patina_handler_attach(&handler, &line, &absent, touch_program, touch_program_size));
    else
        OK(patina_handler_attach(&handler, &line, NULL, stuck_program, stuck_program_size));
    OK(patina_device_unmask(&line));
    while (patina_process_arg() != LEAVES) {
    }
    return 0;
}
