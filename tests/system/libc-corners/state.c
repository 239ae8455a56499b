/* What is the whole program's reaches every thread. The numbers are those of picolibc's own generators. */
#include "../check.h"
#include "parts.h"
#include <signal.h>
#include <stdlib.h>
#include <time.h>

static char words[] = "one two three four five";
static volatile int signals;

static void count_signal(int number) { signals += number == SIGUSR1; }

void seed_at_start_up(void)
{
    EQUAL(rand(), 1481765933);
    EQUAL(lrand48(), 851401618);
    srand(7);
    srand48(-7);
    CHECK(signal(SIGUSR1, count_signal) == SIG_DFL);
    OK(strcmp(strtok(words, " "), "one"));
    OK(setenv("TZ", "AAA-3", 1));
}

static int go_on_drawing(void *unused)
{
    EQUAL(random(), 854532251);
    EQUAL(mrand48(), -782677342);
    return 0;
}

static void check_generators(void)
{
    EQUAL(rand(), 1782426941);
    EQUAL(lrand48(), 161516272);
    OK(join(start(go_on_drawing, NULL, 20)));
    CHECK(drand48() == 0xED606F222A23p-48);

    /* With these parameters a step triples the state and adds 5, also a state of the caller's. */
    lcong48((unsigned short[]){1, 0, 0x4000, 3, 0, 0, 5});
    EQUAL(mrand48(), INT32_MIN / 2);
    unsigned short own[] = {0, 1, 0};
    EQUAL(jrand48(own), 3);
    EQUAL(nrand48(own), 4);
    CHECK(erand48(own) == (27 * 0x1p16 + 65) * 0x1p-48);
    OK(memcmp(seed48((unsigned short[]){0x330E, 0xABCD, 0x1234}), (unsigned short[]){8, 0, 0xC000}, 6));
    EQUAL(lrand48(), 851401618);
}

static int split_own_text(void *unused)
{
    char text[] = "a,b";
    OK(strcmp(strtok(text, ","), "a"));
    OK(strcmp(strtok(NULL, ","), "b"));
    return strtok(NULL, ",") != NULL;
}

static int next_word_is(void *expected)
{
    const char *word = strtok(NULL, " ");
    return word && strcmp(word, expected) == 0;
}

static int raise_signal(void *unused) { return raise(SIGUSR1); }

void check_state(void)
{
    check_generators();

    CHECK(next_word_is("two"));
    CHECK(join(start(next_word_is, "three", 20)));
    CHECK(next_word_is("four"));
    OK(join(start(split_own_text, NULL, 20)));
    CHECK(next_word_is("five"));

    OK(join(start(raise_signal, NULL, 20)));
    EQUAL(signals, 1);
    CHECK(signal(SIGUSR1, SIG_IGN) == SIG_DFL);
    OK(join(start(raise_signal, NULL, 20)));
    CHECK(signal(1000, SIG_IGN) == SIG_ERR && errno == EINVAL);

    EQUAL(localtime(&(time_t){0})->tm_hour, 3);
}
