/* It keeps each byte inverted, so that zeroed memory is erased flash. */
#include <flash.h>
#include <package.h>
#include <string.h>

static uint8_t inverted[OPTION_SIZE / OPTION_ERASE_SIZE * OPTION_ERASE_SIZE];
/* A client that has not opened it in this run believes in contents that are gone. */
static bool has_opened[PACKAGE_CLIENT_COUNT + 1];

static int check(uint32_t offset, size_t size)
{
    if (!has_opened[package_client_index(patina_component_caller())])
        return -ESTALE;
    return offset <= sizeof inverted && size <= sizeof inverted - offset ? 0 : -EINVAL;
}

int flash_open(struct flash_geometry *geometry)
{
    has_opened[package_client_index(patina_component_caller())] = true;
    *geometry = (struct flash_geometry){OPTION_ERASE_SIZE, sizeof inverted / OPTION_ERASE_SIZE};
    return 0;
}

int flash_read(uint32_t offset, void *bytes, size_t size)
{
    int error = check(offset, size);
    for (size_t i = 0; i < size && !error; i++)
        ((uint8_t *)bytes)[i] = ~inverted[offset + i];
    return error ? error : (int)size;
}

int flash_program(uint32_t offset, const void *bytes, size_t size)
{
    int error = check(offset, size);
    for (size_t i = 0; i < size && !error; i++)
        inverted[offset + i] |= ~((const uint8_t *)bytes)[i];
    return error;
}

int flash_erase(uint32_t offset)
{
    int error = offset % OPTION_ERASE_SIZE ? -EINVAL : check(offset, OPTION_ERASE_SIZE);
    if (!error)
        memset(&inverted[offset], 0, OPTION_ERASE_SIZE);
    return error;
}
