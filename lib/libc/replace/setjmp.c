/* picolibc 1.8's setjmp forgets d8 to d15, which a call must preserve. Its jmp_buf is three words too
 * small for them, and cannot grow, since archives are compiled with it.
 *
 * So it holds d8 to d13, and a ticket for d14 and d15. Our <setjmp.h> has the caller save those two and
 * zero them, which needs no ticket. Only an archive that has values in them uses the table. */
#include <libc/libc.h>
#include <setjmp.h>
#include <sys/lock.h>

#if _JBLEN == 23

#define PARKING_PLACES 8
#define NO_TICKET      0

struct last_registers {
    uint64_t d14, d15;
};

/* A place is reused by every eighth ticket. Guarded by the C library's lock. */
static struct last_registers parked[PARKING_PLACES];
static uint32_t last_ticket;

static int is_current(uint32_t ticket) { return last_ticket - ticket < PARKING_PLACES; }

static uint32_t find_or_park(struct last_registers registers)
{
    for (uint32_t ticket = last_ticket; ticket != NO_TICKET && is_current(ticket); ticket--) {
        const struct last_registers *place = &parked[ticket % PARKING_PLACES];
        if (place->d14 == registers.d14 && place->d15 == registers.d15)
            return ticket;
    }
    if (++last_ticket == NO_TICKET)
        last_ticket++;
    parked[last_ticket % PARKING_PLACES] = registers;
    return last_ticket;
}

static __attribute__((used)) uint32_t park_registers(const struct last_registers *registers)
{
    if (!registers->d14 && !registers->d15)
        return NO_TICKET;
    __LIBC_LOCK();
    uint32_t ticket = find_or_park(*registers);
    __LIBC_UNLOCK();
    return ticket;
}

static __attribute__((used)) void fetch_registers(struct last_registers *registers, uint32_t ticket)
{
    *registers = (struct last_registers){0};
    if (ticket == NO_TICKET)
        return;
    __LIBC_LOCK();
    if (!is_current(ticket))
        patina_libc_fail(
            "longjmp has lost d14 and d15: compile its setjmp as one of the component's sources");
    *registers = parked[ticket % PARKING_PLACES];
    __LIBC_UNLOCK();
}

/* The buffer holds r4 to r11, sp, lr, s16 to s27, and at byte 88 the ticket. */
WEAK __attribute__((naked)) int(setjmp)(jmp_buf buffer __attribute__((unused)))
{
    __asm__(".fpu vfpv3xd\n"
            "mov ip, sp\n"
            "stmia r0!, {r4-r11, ip, lr}\n"
            "vstmia r0!, {s16-s27}\n"
            "push {r0, lr}\n"
            "vpush {s28-s31}\n"
            "mov r0, sp\n"
            "bl park_registers\n"
            "add sp, #16\n"
            "pop {r1, lr}\n"
            "str r0, [r1]\n"
            "mov r0, #0\n"
            "bx lr");
}

WEAK __attribute__((naked)) void longjmp(jmp_buf buffer __attribute__((unused)),
                                         int result __attribute__((unused)))
{
    __asm__(".fpu vfpv3xd\n"
            "push {r0, r1}\n"
            "sub sp, #16\n"
            "ldr r1, [r0, #88]\n"
            "mov r0, sp\n"
            "bl fetch_registers\n"
            "vpop {s28-s31}\n"
            "pop {r2, r3}\n"
            "ldmia r2!, {r4-r11, ip, lr}\n"
            "vldmia r2, {s16-s27}\n"
            "mov sp, ip\n"
            "movs r0, r3\n"
            "it eq\n"
            "moveq r0, #1\n"
            "bx lr");
}

#endif
