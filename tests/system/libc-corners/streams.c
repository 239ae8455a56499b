/* A thread that waits in a buffered stream's callback holds up neither the heap nor a kill. */
#include "../check.h"
#include "parts.h"
#include <stdbool.h>
#include <stdio-bufio.h>
#include <stdlib.h>

static bool waits, fails;
static char written[16], next_byte = 'a';

static void wait_if_told(void)
{
    if (waits)
        patina_thread_sleep_until(PATINA_FOREVER);
}

static ssize_t give_two(int descriptor, void *to, size_t count)
{
    wait_if_told();
    for (int i = 0; i < 2; i++)
        ((char *)to)[i] = next_byte++;
    return 2;
}

static ssize_t take_all(int descriptor, const void *from, size_t count)
{
    wait_if_told();
    strncat(written, from, count);
    return fails ? -1 : (ssize_t)count;
}

static char input_buffer[2], output_buffer[3]; /* the last byte is not the stream's */
static struct __file_bufio input = FDEV_SETUP_BUFIO(3, input_buffer, 2, give_two, NULL, NULL, NULL, __SRD, 0);
static struct __file_bufio output =
    FDEV_SETUP_BUFIO(4, output_buffer, 2, NULL, take_all, NULL, NULL, __SWR, 0);

static int get(void *stream) { return fgetc(stream); }
static int put(void *stream) { return fputs("xy", stream); }
static int sleep_for_ever(void *unused) { return patina_thread_sleep_until(PATINA_FOREVER); }

void flockfile(FILE *stream);

static int hoard(void *stream)
{
    flockfile(stream);
    return sleep_for_ever(NULL);
}

static void kill_while_waiting(int (*entry)(void *), FILE *stream)
{
    waits = true;
    patina_thread_t waiter = start(entry, stream, 20), bystander = start(sleep_for_ever, NULL, 20);
    void *volatile block = malloc(10);
    CHECK(block);
    free(block);
    OK(patina_thread_kill(bystander));
    OK(patina_thread_kill(waiter));
    CHECK(join(bystander) == PATINA_STATUS_KILLED && join(waiter) == PATINA_STATUS_KILLED);
    waits = false;
}

void check_streams(void)
{
    FILE *in = (FILE *)&input, *out = (FILE *)&output;
    CHECK(fgetc(in) == 'a');
    CHECK(fgetc(in) == 'b');
    kill_while_waiting(get, in);
    EQUAL(fgetc(in), 'c');

    kill_while_waiting(put, out);
    CHECK(fputc('z', out) == 'z' && fflush(out) == 0);
    EQUAL(output_buffer[2], 0);
    OK(strcmp(written, "xyz"));

    kill_while_waiting(hoard, out);

    /* A seek that fails gives the lock back. */
    fails = true;
    CHECK(fputc('!', out) == '!' && fseek(out, 0, SEEK_SET) == -1);
    EQUAL(join(start(get, in, 20)), 'd');

    /* The streams' lock is not one of the two in `limits`. */
    patina_mutex_t mutex;
    OK(patina_mutex_create(&mutex, 0));
    OK(patina_mutex_create(&mutex, 0));
    EQUAL(patina_mutex_create(&mutex, 0), -ENOMEM);
}
