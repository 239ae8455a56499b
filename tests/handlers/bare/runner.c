/* Calls translated handlers, privileged and with no system beneath, and hands their memory back to the host.
 */
#include <stdint.h>

#define STACK_TOP 0x80000

enum { SYS_OPEN = 1, SYS_WRITE = 5, SYS_EXIT = 0x18, FOR_WRITING = 5, APPLICATION_EXIT = 0x20026 };

struct job {
    int (*handler)(volatile void *registers, void *state, volatile void *other); /* NULL after the last. */
    uint32_t has_other, result, padding;
    uint8_t registers[256], state[256], other[256];
};

extern struct job jobs[]; /* The emulator loads them, and the code. */

static uintptr_t ask_host(uintptr_t request, uintptr_t argument)
{
    register uintptr_t r0 __asm__("r0") = request, r1 __asm__("r1") = argument;

#if __ARM_ARCH_PROFILE == 'M'
    __asm__ volatile("bkpt 0xab" : "+r"(r0) : "r"(r1) : "memory");
#else
    __asm__ volatile("svc 0xab" : "+r"(r0) : "r"(r1) : "memory");
#endif
    return r0;
}

__attribute__((used)) static void run_jobs(void)
{
    static const char name[] = "done";
    struct job *job = jobs;

    for (; job->handler; job++)
        job->result = (uint32_t)job->handler(job->registers, job->state, job->has_other ? job->other : 0);
    uintptr_t opening[] = {(uintptr_t)name, FOR_WRITING, sizeof name - 1};
    uintptr_t writing[] = {ask_host(SYS_OPEN, (uintptr_t)opening), (uintptr_t)jobs,
                           (uintptr_t)job - (uintptr_t)jobs};
    (void)ask_host(SYS_WRITE, (uintptr_t)writing);
    (void)ask_host(SYS_EXIT, APPLICATION_EXIT);
}

__attribute__((naked)) void start(void) { __asm__("mov r0, %0; mov sp, r0; b run_jobs" : : "i"(STACK_TOP)); }

__attribute__((used, section(".vectors"))) static const uintptr_t vectors[] = {STACK_TOP, (uintptr_t)start};
