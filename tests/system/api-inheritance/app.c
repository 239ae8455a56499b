#include "../check.h"

static patina_mutex_t first, second;
static patina_time_t release_at;

static int bystander(void *letter)
{
    mark(*(char *)letter);
    return 0;
}

static int take_first(void *letter)
{
    OK(patina_mutex_lock(&first));
    mark(*(char *)letter);
    return patina_mutex_unlock(&first);
}

static int take_second(void *letter)
{
    OK(patina_mutex_lock(&second));
    mark(*(char *)letter);
    return patina_mutex_unlock(&second);
}

static int hold_first(void *unused)
{
    OK(patina_mutex_lock(&first));
    spin_until(release_at);
    mark('l');
    OK(patina_mutex_unlock(&first));
    mark('e');
    return 0;
}

static int hold_second_take_first(void *letter)
{
    OK(patina_mutex_lock(&second));
    OK(take_first(letter));
    return patina_mutex_unlock(&second);
}

static int hold_both(void *unused)
{
    OK(patina_mutex_lock(&first));
    OK(patina_mutex_lock(&second));
    spin_until(release_at);
    mark('1');
    OK(patina_mutex_unlock(&first));
    mark('2');
    OK(patina_mutex_unlock(&second));
    mark('e');
    return 0;
}

static int give_up_on_first(void *unused)
{
    EQUAL(patina_mutex_lock_until(&first, in(PATINA_US(500))), -ETIMEDOUT);
    mark('t');
    return 0;
}

struct actor {
    int (*entry)(void *);
    char *letter;
    unsigned priority;
};

/* Starts the actors 100 us apart, the first of which holds on until all have arrived. */
static void play(const struct actor *actors, int count)
{
    patina_thread_t threads[6];
    release_at = in(PATINA_MS(2));
    for (int i = 0; i < count; i++) {
        threads[i] = start(actors[i].entry, actors[i].letter, actors[i].priority);
        nap(PATINA_US(100));
    }
    for (int i = 0; i < count; i++)
        OK(join(threads[i]));
}

int main(void)
{
    OK(patina_mutex_create(&first, 0));
    OK(patina_mutex_create(&second, 0));

    play((struct actor[]){{hold_first, "", 10}, {take_first, "h", 30}, {bystander, "b", 20}}, 3);
    TRAIL("lhbe");

    play((struct actor[]){{hold_first, "", 10},
                          {hold_second_take_first, "m", 20},
                          {take_second, "h", 40},
                          {bystander, "b", 30}},
         4);
    TRAIL("lmhbe");

    play((struct actor[]){{hold_both, "", 10},
                          {take_second, "m", 30},
                          {take_first, "h", 50},
                          {bystander, "B", 40},
                          {bystander, "b", 20}},
         5);
    TRAIL("1hB2mbe");

    play((struct actor[]){{hold_first, "", 10}, {give_up_on_first, "", 30}, {bystander, "b", 20}}, 3);
    TRAIL("tble");
    return passed();
}
