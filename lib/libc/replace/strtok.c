/* C gives strtok one place for the whole program, and picolibc one for each thread. Programs rely on
 * either. So a thread that has begun a string keeps its own place, and any other goes on from the
 * latest, as main does after patina_init. */
#include <libc/libc.h>
#include <runtime/compiler.h>
#include <stdbool.h>
#include <string.h>

WEAK char *strtok(char *restrict text, const char *restrict separators)
{
    static char *latest_place;
    static _Thread_local char *own_place;
    static _Thread_local bool has_begun;

    has_begun |= text != NULL;
    if (!has_begun)
        own_place = READ_ONCE(latest_place);
    char *token = strtok_r(text, separators, &own_place);
    WRITE_ONCE(latest_place, own_place);
    return token;
}
