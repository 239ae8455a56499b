/* test_input.py has what is typed. */
#include "../../system/check.h"
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static int read_for_ever(void *arg)
{
    char byte;
    (void)arg;
    return patina_io_read(&byte, 1, PATINA_FOREVER);
}

static void read_lines(void)
{
    char line[64];
    EQUAL(patina_io_read(line, 1, PATINA_FOREVER), 1); /* before anything is printed */
    EQUAL(line[0], '!');
    printf("name? ");
    EQUAL(fflush(stdout), 0);
    EQUAL(fflush(NULL), 0);
    EQUAL(strcmp(fgets(line, sizeof line, stdin), "Bob\n"), 0);
    EQUAL(strcmp(fgets(line, sizeof line, stdin), "one three\n"), 0);
    EQUAL(read(STDIN_FILENO, line, 2), 2);
    EQUAL(read(STDIN_FILENO, line + 2, sizeof line - 2), 4);
    EQUAL(memcmp(line, "a\0\377\033c\n", 6), 0);
    EQUAL(read(STDOUT_FILENO, line, 1), -1);

    int length = 0;
    while (getchar() == 'x')
        length++;
    EQUAL(length, 1000);

    int sum = 0;
    for (int number; scanf("%d", &number) == 1;) /* NOLINT(cert-err34-c) */
        sum += number;
    EQUAL(sum, 6);
    EQUAL(getchar(), EOF);
}

/* The input is over, so these wait. */
static void end_waits(void)
{
    char byte;
    EQUAL(patina_io_read(&byte, 1, patina_time_current() + PATINA_MS(5)), -ETIMEDOUT);
    EQUAL(patina_io_read(&byte, 0, 0), -EINVAL);
    EQUAL(patina_io_prompt("ab", 3), -EINVAL);
    for (int kills = 0; kills < 2; kills++) {
        patina_thread_t thread;
        int status;
        OK(patina_thread_create(&thread, read_for_ever, NULL, &(patina_thread_params_t){.priority = 10}));
        patina_thread_yield();
        EQUAL(patina_io_read(&byte, 1, 0), -ETIMEDOUT);
        OK(kills ? patina_thread_kill(thread) : patina_thread_interrupt(thread));
        OK(patina_thread_join(thread, &status));
        EQUAL(status, kills ? PATINA_STATUS_KILLED : -EINTR);
    }
    EQUAL(patina_io_read(&byte, 1, 0), -ETIMEDOUT);
}

int main(void)
{
    read_lines();
    end_waits();
    return passed();
}
