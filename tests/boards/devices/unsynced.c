#include "../../system/check.h"

int main(void)
{
    patina_device_t spare;
    OK(patina_device_open(&spare, "spare"));
    EQUAL(patina_device_dma_sync(&spare), -EPERM);
    return passed();
}
