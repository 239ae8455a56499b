/* One set of signal handlers for the whole component, where picolibc 1.8 has one for each thread. */
#include <errno.h>
#include <libc/libc.h>
#include <base/compiler.h>
#include <signal.h>
#include <unistd.h>

#ifndef NSIG
#define NSIG _NSIG
#endif

typedef void (*signal_handler)(int);

static signal_handler handlers[NSIG];

WEAK signal_handler signal(int number, signal_handler handler)
{
    if (number < 0 || number >= NSIG || handler == SIG_ERR) {
        errno = EINVAL;
        return SIG_ERR;
    }
    return __atomic_exchange_n(&handlers[number], handler, __ATOMIC_SEQ_CST);
}

/* A handler runs once, on the thread that takes it out of the table. */
WEAK int raise(int number)
{
    if (number < 0 || number >= NSIG) {
        errno = EINVAL;
        return -1;
    }
    signal_handler handler;
    do {
        handler = READ_ONCE(handlers[number]);
        if (handler == SIG_IGN)
            return 0;
        if (handler == SIG_DFL)
            return kill(getpid(), number);
    } while (!REPLACE(handlers[number], handler, SIG_DFL));
    handler(number);
    return 0;
}
