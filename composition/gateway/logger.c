/* Keeps the samples in a file, and the full file before it. A power cut loses at most one batch. */
#include "logger.h"
#include "status.h"
#include <fcntl.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define PRESENT    "samples.csv"
#define PREVIOUS   "previous.csv"
#define HEADING    "milliseconds,water,power\n"
#define FULL_BYTES (96 * 1024)
/* Each batch costs the flash an erase. */
#define BATCH      30
#define LINE_BYTES 40

int logger_read(uint32_t offset, void *bytes, size_t size)
{
    int file = open(PRESENT, O_RDONLY);
    if (file < 0)
        return errno == ENOENT ? 0 : -errno;
    int count = pread(file, bytes, size, (off_t)offset);
    count = count < 0 ? -errno : count;
    close(file);
    return count;
}

static bool write_text(int file, const char *text)
{
    return write(file, text, strlen(text)) == (ssize_t)strlen(text);
}

static bool append(const char *lines)
{
    int file = open(PRESENT, O_WRONLY | O_CREAT | O_APPEND, 0666);
    if (file < 0)
        return false;
    off_t size = lseek(file, 0, SEEK_END);
    bool is_written = (size > 0 || write_text(file, HEADING)) && write_text(file, lines);
    return close(file) == 0 && is_written && (size < FULL_BYTES || rename(PRESENT, PREVIOUS) == 0);
}

int main(void)
{
    patina_endpoint_t samples;
    if (patina_channel_retrieve_recv(&samples, "samples") < 0)
        return 1;
    for (;;) {
        static char lines[BATCH * LINE_BYTES];
        for (int count = 0, used = 0; count < BATCH; count++) {
            struct sample sample;
            if (patina_channel_recv_until(&samples, &sample, sizeof sample, PATINA_FOREVER) != sizeof sample)
                return 1;
            used += snprintf(&lines[used], LINE_BYTES, "%lu,%ld,%ld\n", (unsigned long)sample.milliseconds,
                             (long)sample.water, (long)sample.power);
        }
        if (append(lines))
            patina_update_confirm(); /* A new version has now shown that it works. */
        else
            patina_log(PATINA_LOG_WARNING, "%d samples are lost: %s", BATCH, strerror(errno));
        patina_watchdog_feed();
    }
}
