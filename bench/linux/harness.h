/* The instruction counter, the store of samples, and threads and processes at fixed priorities. */
#ifndef BENCH_LINUX_HARNESS_H
#define BENCH_LINUX_HARNESS_H

#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/mman.h>
#include <sys/mount.h>
#include <sys/reboot.h>
#include <sys/stat.h>
#include <sys/timerfd.h>
#include <sys/wait.h>
#include <termios.h>
#include <time.h>
#include <unistd.h>

#define SAMPLES       10000
#define TIMER_SAMPLES 1000
#define MPCORE_BASE   0x1e000000 /* vexpress-a9; 0xf8f00000 on Zynq-7000 */
#define GTIMER_OFFSET 0x200
#define NS_PER_TICK   10 /* QEMU runs the global timer at 100 MHz */

enum { PRIO_PACER = 5, PRIO_LOW = 10, PRIO_HIGH = 20, PRIO_KTIMERS = 30, PRIO_INIT = 40 };

#define CHECK(c)                                                                                             \
    do {                                                                                                     \
        if (!(c)) {                                                                                          \
            printf("FAIL line %d: %s (errno %d)\n", __LINE__, #c, errno);                                    \
            kill(0, SIGKILL);                                                                                \
            _exit(1);                                                                                        \
        }                                                                                                    \
    } while (0)

/* Shared by every process of a benchmark. */
static volatile struct {
    uint32_t start, stop, spin;
    int held, release;
    int count, wanted;
    uint32_t sample[SAMPLES + 1];
} * sh;

static volatile uint32_t *gtimer;
static uint32_t overhead;

/* ---- Counter ---- */

/*
 * The global timer ticks once in ten instructions. Ten reads spaced three
 * instructions apart meet each of the ten phases once, so their sum is the
 * time in instructions plus a constant (Hermite's identity).
 */
static inline __attribute__((always_inline)) uint32_t stamp(void)
{
    uint32_t sum = 0, v;

    __asm__ volatile(".rept 10\n ldr %1, [%2]\n add %0, %0, %1\n nop\n .endr"
                     : "+&r"(sum), "=&r"(v)
                     : "r"(gtimer)
                     : "memory");
    return sum;
}
#define STAMP_BIAS 9 /* stamp() = time of its first read + 9 */

__attribute__((noipa)) void t_start(void) { sh->start = stamp(); }
__attribute__((noipa)) void t_stop(void) { sh->stop = stamp(); }

/* Stores a sample; the last one ends every process of the benchmark. */
static void record_value(uint32_t v)
{
    sh->sample[sh->count++] = v;
    if (sh->count > sh->wanted)
        kill(0, SIGKILL);
}

static void record(void) { record_value(sh->stop - sh->start - overhead); }

/* Times exactly 1 + 2 * n + pad instructions. */
#define KNOWN_LOOP(n, pad)                                                                                   \
    __asm__ volatile("bl t_start\n mov r0, %0\n 1: subs r0, r0, #1\n bne 1b\n"                               \
                     ".rept " #pad "\n nop\n .endr\n bl t_stop"                                              \
                     :                                                                                       \
                     : "r"(n)                                                                                \
                     : "r0", "r1", "r2", "r3", "ip", "lr", "cc", "memory")

/* The minimum of three tries leaves out the scheduler tick. */
#define MIN_OF_3(out, code)                                                                                  \
    do {                                                                                                     \
        out = UINT32_MAX;                                                                                    \
        for (int try = 0; try < 3; try++) {                                                                  \
            code;                                                                                            \
            if (sh->stop - sh->start < out)                                                                  \
                out = sh->stop - sh->start;                                                                  \
        }                                                                                                    \
    } while (0)

static void calibrate(void)
{
    uint32_t got;
    int lengths = 0;

    MIN_OF_3(overhead, (t_start(), t_stop()));
    for (uint32_t n = 1; n <= 100000; n += n < 500 ? 1 : n) {
        MIN_OF_3(got, KNOWN_LOOP(n, 0));
        CHECK(got - overhead == 2 * n + 1);
        MIN_OF_3(got, KNOWN_LOOP(n, 1));
        CHECK(got - overhead == 2 * n + 2);
        lengths += 2;
    }
    printf("counter: overhead %u, exact on %d loop lengths\n", overhead, lengths);
}

/* ---- Utilities ---- */

/* SCHED_FIFO at prio, or SCHED_OTHER if prio is 0. tid 0 is the caller. */
static void set_prio(pid_t tid, int prio)
{
    struct sched_param p = {.sched_priority = prio};

    CHECK(!sched_setscheduler(tid, prio ? SCHED_FIFO : SCHED_OTHER, &p));
}

static void spawn_thread(void *(*fn)(void *), int prio)
{
    struct sched_param p = {.sched_priority = prio};
    pthread_attr_t a;
    pthread_t t;

    pthread_attr_init(&a);
    pthread_attr_setstacksize(&a, 64 * 1024);
    pthread_attr_setinheritsched(&a, PTHREAD_EXPLICIT_SCHED);
    pthread_attr_setschedpolicy(&a, prio ? SCHED_FIFO : SCHED_OTHER);
    pthread_attr_setschedparam(&a, &p);
    CHECK(!pthread_create(&t, &a, fn, NULL));
}

/* Touches the shared pages so that no sample pays for a page fault. */
static void prefault(void)
{
    CHECK(!mlockall(MCL_CURRENT | MCL_FUTURE));
    for (size_t i = 0; i < sizeof(*sh); i += 4096)
        ((volatile char *)sh)[i] += 0;
    (void)*gtimer;
}

static pid_t fork_at(int prio)
{
    pid_t pid = fork();

    CHECK(pid >= 0);
    if (!pid) {
        prefault();
        set_prio(0, prio);
    }
    return pid;
}

static void sleep_ns(long ns)
{
    struct timespec ts = {ns / 1000000000, ns % 1000000000};

    clock_nanosleep(CLOCK_MONOTONIC, 0, &ts, NULL);
}

static int epoll_on(int fd)
{
    struct epoll_event ev = {.events = EPOLLIN};
    int ep = epoll_create1(0);

    CHECK(ep >= 0 && !epoll_ctl(ep, EPOLL_CTL_ADD, fd, &ev));
    return ep;
}

static inline void await(int ep)
{
    struct epoll_event ev;

    while (epoll_wait(ep, &ev, 1, -1) != 1)
        CHECK(errno == EINTR);
}

#endif
