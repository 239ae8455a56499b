#include "guest.h"
#include "ticker.h"
#include <copy.bpf.h>
#include <count.bpf.h>
#include <stuck.bpf.h>

int main(void)
{
    patina_device_t timer, absent;
    patina_handler_t handler;
    OK(patina_device_open(&timer, SECOND_NAME));
    OK(patina_device_open(&absent, "absent"));
    ticker_start(timer.registers, 50);
    /* Whatever the last run attached is gone. */
    OK(patina_device_wait_until(&timer, from_now(PATINA_MS(1))));
    ticker_clear(timer.registers);
    if (patina_process_arg() == TOUCHES_NOTHING)
        OK(patina_handler_attach(&handler, &timer, &absent, copy_program, copy_program_size));
    else if (patina_process_arg() == IS_STUCK)
        OK(patina_handler_attach(&handler, &timer, NULL, stuck_program, stuck_program_size));
    else
        OK(patina_handler_attach(&handler, &timer, NULL, count_program, count_program_size));
    OK(patina_device_unmask(&timer));
    while (patina_process_arg() != LEAVES) {
    }
    return 0;
}
