/* For a component without `handlers`. lib/extensions/ has the real ones. */
#include <base/compiler.h>
#include <patina.h>

WEAK int patina_handler_attach(patina_handler_t *, const patina_device_t *, const patina_device_t *,
                               const void *, size_t)
{
    return -EPERM;
}

WEAK int patina_handler_detach(const patina_device_t *) { return -EPERM; }
