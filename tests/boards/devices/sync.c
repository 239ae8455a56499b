#include "../../system/check.h"

int main(void)
{
    patina_device_t master, plain, never_opened = {0};
    OK(patina_device_open(&master, "master"));
    OK(patina_device_open(&plain, "plain"));
    EQUAL(patina_device_dma_sync(&never_opened), -EBADF);
    EQUAL(patina_device_dma_sync(&plain), -EPERM);
    OK(patina_device_dma_sync(&master));
    OK(patina_device_close(&master));
    EQUAL(patina_device_dma_sync(&master), -EBADF);
    return passed();
}
