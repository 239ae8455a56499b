#include "../check.h"

static patina_device_t uart;

static int await_interrupt(void *unused) { return patina_device_wait_until(&uart, PATINA_FOREVER); }

static void expect_bad_handle(patina_device_t bad)
{
    EQUAL(patina_device_unmask(&bad), -EBADF);
    EQUAL(patina_device_wait_until(&bad, 0), -EBADF);
    EQUAL(patina_device_dma_memory(&bad, &(patina_dma_memory_t){0}), -EBADF);
    EQUAL(patina_device_close(&bad), -EBADF);
}

static void only_a_bus_master_has_memory(void)
{
    patina_device_t ethernet;
    patina_dma_memory_t memory;
    EQUAL(patina_device_dma_memory(&uart, &memory), -EPERM);
    OK(patina_device_open(&ethernet, "gem0"));
    OK(patina_device_dma_memory(&ethernet, &memory));
    CHECK(memory.size >= PATINA_PAGE_SIZE && memory.bus_address % PATINA_PAGE_SIZE == 0);
    EQUAL(((volatile char *)memory.address)[memory.size - 1]++, 0);
    OK(patina_device_close(&ethernet));
}

int main(void)
{
    EQUAL(patina_device_open(&uart, "nonesuch"), -ENOENT);
    EQUAL(patina_device_open(&uart, "ttc0"), -EPERM);
    OK(patina_device_open(&uart, "uart1"));
    EQUAL(uart.size, 4096);
    EQUAL(patina_device_open(&(patina_device_t){0}, "uart1"), -EBUSY);
    OK(patina_device_unmask(&uart));
    EQUAL(patina_device_wait_until(&uart, in(PATINA_US(20))), -ETIMEDOUT);
    only_a_bus_master_has_memory();

    patina_device_t stale = uart;
    patina_thread_t waiter = start(await_interrupt, NULL, 20);
    OK(patina_device_close(&uart));
    EQUAL(join(waiter), -EIDRM);
    OK(patina_device_open(&uart, "uart1"));
    expect_bad_handle(stale);
    expect_bad_handle((patina_device_t){0});
    expect_bad_handle((patina_device_t){{patina_thread_self().id}});

    volatile uint32_t *registers = uart.registers;
    (void)registers[0];
    OK(patina_device_close(&uart));
    passed();
    (void)registers[0];
    return patina_io_print("survived\n");
}
