/* Makes each call of the extensions, with good numbers and bad, while its subject faults and restarts. */
#include "guest.h"
#include <stubs/capmgr/inspection.h>
#include <stubs/procmgr/inspection.h>
#include <stubs/procmgr/restarts.h>
#include <stubs/sched/inspection.h>

#define SUBJECT 1

static void ask_about(uint32_t domain, uint32_t place)
{
    uint32_t word;
    bool is_application = sched_inspect_time(domain, &word) >= 0;
    CHECK((capmgr_inspect(domain, &word) >= 0) == is_application);
    CHECK((procmgr_inspect(domain, &(struct procmgr_history){0}) >= 0) == is_application);
    CHECK(procmgr_inspect_fault(domain, place, &(patina_fault_info_t){0}) == -ENOENT || is_application);
    CHECK(sched_inspect_thread(domain, place, &word) == -ENOENT || is_application);
    CHECK(sched_inspect_stack(domain, place, place, &word) == -ENOENT || is_application);
    CHECK(is_application || procmgr_restart(domain) == -EPERM);
}

int main(void)
{
    patina_component_info_t subject;
    for (unsigned round = 0; round < 20; round++) {
        EXPECT(patina_io_read(&(char){0}, 1, from_now(PATINA_US(100 * round))), -ETIMEDOUT);
        for (unsigned place = 0; place < 2; place++) {
            patina_thread_info_t thread;
            int error = patina_inspect_thread(SUBJECT, place, &thread);
            CHECK(error == -ESRCH || (!error && thread.stack_used <= thread.stack_size));
        }
        if (round % 4 == 0)
            OK(patina_component_restart("subject"));
        ask_about(round, round % 3);
        ask_about(round, -round);
        ask_about(-round, round);
    }
    OK(patina_inspect_component(SUBJECT, &subject));
    CHECK(subject.faults > 0 && subject.restarts > subject.faults && subject.cpu_time > 0);
    EXPECT(patina_inspect_component(SUBJECT + 1, &subject), -ENOENT);
    return 0;
}
