/* C gives strtok one place for the whole program, and picolibc one for each thread. Programs rely on
 * either. So threads that split different strings keep their own places, and threads that take turns
 * at one string share its place, as patina_init and main may. */
#include <libc/libc.h>
#include <string.h>
#include <sys/lock.h>

struct split {
    const char *text;
    char *place;
};

WEAK char *strtok(char *restrict text, const char *restrict separators)
{
    static struct split latest;
    static _Thread_local struct split own;

    __LIBC_LOCK();
    if (text)
        own.text = text;
    else if (!own.text || own.text == latest.text)
        own = latest;
    char *token = strtok_r(text, separators, &own.place);
    latest = own;
    __LIBC_UNLOCK();
    return token;
}
