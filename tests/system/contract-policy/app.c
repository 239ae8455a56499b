#include "../check.h"

static int take_two_turns(void *letter)
{
    mark(*(char *)letter);
    patina_thread_yield();
    mark(*(char *)letter);
    return 0;
}

static patina_thread_t start_job(int (*entry)(void *), char *letter, unsigned priority,
                                 patina_time_t deadline)
{
    patina_thread_t thread;
    OK(patina_thread_create(&thread, entry, letter,
                            &(patina_thread_params_t){priority, .deadline = deadline}));
    return thread;
}

static int start_rivals(void *unused)
{
    patina_thread_t equal = start_job(take_two_turns, "e", 10, 5),
                    better = start_job(take_two_turns, "b", 10, 6);
    mark('s');
    return join(equal) + join(better);
}

int main(void)
{
    patina_thread_t threads[] = {
        start_job(take_two_turns, "e", 10, 1), start_job(take_two_turns, "b", 10, 7),
        start_job(take_two_turns, "f", 9, 99), start_job(take_two_turns, "c", 10, 7),
        start_job(take_two_turns, "a", 11, 0), start_job(take_two_turns, "d", 10, 0),
    };
    OK(patina_thread_set_params(threads[5], &(patina_thread_params_t){10, .deadline = 3}));
    for (int i = 0; i < 6; i++)
        OK(join(threads[i]));
    TRAIL("aabcbcddeeff");

    OK(join(start_job(start_rivals, NULL, 10, 5)));
    TRAIL("bbsee");
    return passed();
}
