/* A serial NOR chip, by the commands that all makers share. Their addresses have three bytes. */
#include "bus.h"
#include "pause.h"
#include <flash.h>
#include <package.h>
#include <string.h>

enum command {
    PROGRAM = 0x02,
    READ = 0x03,
    READ_STATUS = 0x05,
    ENABLE_WRITE = 0x06,
    ERASE_4K = 0x20,
    IDENTIFY = 0x9F,
    ERASE_64K = 0xD8,
};
enum { BUSY = 1, PAGE_BYTES = 256, SPANSION = 0x01 };

/* Twice the longest erase in the chips' data sheets. */
#define PATIENCE PATINA_MS(6000)

_Static_assert(OPTION_OFFSET % OPTION_ERASE_SIZE == 0 && OPTION_SIZE % OPTION_ERASE_SIZE == 0,
               "options.offset and options.size must be multiples of options.erase_size");
_Static_assert(OPTION_OFFSET + OPTION_SIZE <= 16 << 20, "options.offset and options.size reach past 16M");

/* Guards the bus and the chip. */
static patina_mutex_t mutex;

static size_t least(size_t a, size_t b) { return a < b ? a : b; }

static int ask(enum command command, uint32_t *answer)
{
    *answer = command;
    bus_select(true);
    int error = bus_exchange(answer, 1);
    bus_select(false);
    *answer >>= 8;
    return error;
}

/* The chip has no interrupt. */
static int await_idle(patina_time_t interval)
{
    patina_time_t deadline = patina_time_current() + PATIENCE;
    for (;;) {
        uint32_t status;
        patina_time_t now = patina_time_current();
        int error = ask(READ_STATUS, &status);
        if (error || !(status & BUSY))
            return error;
        if (now >= deadline)
            return -EIO;
        pause_until(now + interval);
    }
}

/* The bus moves whole words, so bytes of 0xFF fill them up. Those program nothing. */
static int transfer(enum command command, uint32_t offset, const uint8_t *out, uint8_t *in, size_t size)
{
    size_t skipped = offset % 4;
    uint32_t words[BUS_BURST_WORDS] = {__builtin_bswap32(OPTION_OFFSET + offset - skipped) | command};
    bus_select(true);
    int error = bus_exchange(words, 1);
    for (size_t done = 0, part; done < size && !error; done += part, skipped = 0) {
        part = least(size - done, sizeof words - skipped);
        memset(words, 0xFF, sizeof words);
        if (out)
            memcpy((uint8_t *)words + skipped, out + done, part);
        error = bus_exchange(words, (skipped + part + 3) / 4);
        if (in)
            memcpy(in + done, (uint8_t *)words + skipped, part);
    }
    bus_select(false);
    return error;
}

static int change(enum command command, uint32_t offset, const uint8_t *bytes, size_t size)
{
    patina_mutex_lock(&mutex);
    bus_select(true);
    int error = bus_send_byte(ENABLE_WRITE);
    bus_select(false);
    if (!error)
        error = transfer(command, offset, bytes, NULL, size);
    if (!error)
        error = await_idle(command == PROGRAM ? PATINA_US(200) : PATINA_MS(5));
    patina_mutex_unlock(&mutex);
    return error;
}

static bool is_inside(uint32_t offset, size_t size)
{
    return offset <= OPTION_SIZE && size <= OPTION_SIZE - offset;
}

int flash_open(struct flash_geometry *geometry)
{
    *geometry = (struct flash_geometry){OPTION_ERASE_SIZE, OPTION_SIZE / OPTION_ERASE_SIZE};
    return 0;
}

int flash_read(uint32_t offset, void *bytes, size_t size)
{
    if (!is_inside(offset, size))
        return -EINVAL;
    patina_mutex_lock(&mutex);
    int error = transfer(READ, offset, NULL, bytes, size);
    patina_mutex_unlock(&mutex);
    return error ? error : (int)size;
}

/* Page by page, since the chip would wrap round within one. */
int flash_program(uint32_t offset, const void *bytes, size_t size)
{
    int error = is_inside(offset, size) ? 0 : -EINVAL;
    for (size_t done = 0, part; done < size && !error; done += part) {
        part = least(size - done, PAGE_BYTES - (offset + done) % PAGE_BYTES);
        error = change(PROGRAM, offset + done, (const uint8_t *)bytes + done, part);
    }
    return error;
}

int flash_erase(uint32_t offset)
{
    if (offset % OPTION_ERASE_SIZE || !is_inside(offset, OPTION_ERASE_SIZE))
        return -EINVAL;
    return change(OPTION_ERASE_SIZE == 4096 ? ERASE_4K : ERASE_64K, offset, NULL, 0);
}

/* Its identity is a maker, a family, and the size as a power of two. */
static const char *objection_to_chip(void)
{
    uint32_t identity;
    if (await_idle(PATINA_MS(5)) < 0 || ask(IDENTIFY, &identity) < 0 || identity == 0)
        return "no flash chip answers";
    unsigned size_bits = identity >> 16;
    if ((identity & 0xFF) == SPANSION && OPTION_ERASE_SIZE == 4096)
        return "this chip cannot erase 4K at a time; set options.erase_size = \"64K\"";
    if (size_bits < 24 && OPTION_OFFSET + OPTION_SIZE > 1u << size_bits)
        return "options.offset and options.size reach past the end of this chip";
    return NULL;
}

int patina_init(void)
{
    int error = patina_mutex_create(&mutex, 0);
    if (!error)
        error = pause_start();
    if (!error)
        error = bus_start();
    if (error)
        return error;
    const char *objection = objection_to_chip();
    if (objection)
        patina_log(PATINA_LOG_ERROR, "%s", objection);
    return objection ? -ENODEV : 0;
}
