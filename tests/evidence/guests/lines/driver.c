/* Threads with slices and deadlines wait for a UART that has sent a byte. Their waits end in every way. */
#include "guest.h"

enum { UART_DATA, UART_CONTROL = 2, UART_INTERRUPTS, UART_DIVIDER, SENDS_AND_INTERRUPTS = 5, ROUNDS = 30 };

static patina_device_t device;
static volatile uint32_t *uart;
static int answered;

static int drive(void *)
{
    int result;
    while ((result = patina_device_wait_until(&device, from_now(PATINA_US(300)))) != -EIDRM &&
           result != -EBADF) {
        if (result == 0) {
            uart[UART_INTERRUPTS] = UINT32_MAX;
            answered++;
        }
    }
    return 0;
}

static int compute(void *)
{
    for (;;) {
    }
    return 0;
}

static patina_thread_t start(int (*entry)(void *), unsigned priority)
{
    patina_thread_t thread;
    patina_thread_params_t params = {.priority = priority, .slice = PATINA_US(50), .deadline = PATINA_MS(1)};
    OK(patina_thread_create(&thread, entry, NULL, &params));
    return thread;
}

static void try_with(unsigned count)
{
    OK(patina_device_open(&device, "uart3"));
    uart = device.registers;
    uart[UART_DIVIDER] = 16;
    uart[UART_CONTROL] = SENDS_AND_INTERRUPTS;
    patina_thread_t drivers[2];
    for (unsigned i = 0; i < count; i++)
        drivers[i] = start(drive, 30);
    answered = 0;
    for (int round = 0; round < ROUNDS; round++) {
        uart[UART_DATA] = 'x';
        OK(patina_thread_sleep_until(from_now(PATINA_US(17 * round + 17))));
        if (round % 5 == 0)
            patina_thread_interrupt(drivers[0]);
    }
    EXPECT(answered, ROUNDS);
    OK(patina_device_close(&device));
    for (unsigned i = 0; i < count; i++)
        OK(patina_thread_join(drivers[i], NULL));
}

int main(void)
{
    patina_thread_t busy = start(compute, 19);
    try_with(1);
    try_with(2);
    return patina_thread_kill(busy);
}
