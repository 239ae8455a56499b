#include "../check.h"
#include "orders.h"

static patina_process_t process;

static int await_process(void *unused) { return patina_process_join(process, NULL); }

static void expect_bad_handle(patina_process_t bad)
{
    int status;
    EQUAL(patina_process_kill(bad), -EBADF);
    EQUAL(patina_process_get_exit_status(bad, &status), -EBADF);
    EQUAL(patina_process_join(bad, &status), -EBADF);
    EQUAL(patina_process_join_until(bad, &status, 0), -EBADF);
}

static void names_are_checked(void)
{
    patina_component_t found;
    OK(patina_component_find(&found, "parent"));
    EQUAL(found.id, patina_component_self().id);
    EQUAL(patina_component_find(&found, "stranger"), -EPERM);
    EQUAL(patina_component_find(&found, "nonesuch"), -ENOENT);
    EQUAL(patina_process_create(&process, "stranger", 0), -EPERM);
    EQUAL(patina_process_create(&process, "parent", 0), -EPERM);
    EQUAL(patina_process_create(&process, "nonesuch", 0), -ENOENT);
    OK(patina_component_find(&found, "child"));
    EQUAL(reap(launch("child", TELL_ID)), (int)found.id);
    EQUAL(reap(launch("child", TELL_ID)), (int)found.id);
}

static void a_run_is_watched(void)
{
    int status = 1;
    patina_event_t handler;
    patina_notice_t notice;
    OK(patina_event_create(&handler));
    process = launch("child", SLEEP);
    OK(patina_event_add(handler, process.source, 9));
    EQUAL(patina_process_get_exit_status(process, &status), -EAGAIN);
    patina_time_t deadline = in(PATINA_US(100));
    EQUAL(patina_process_join_until(process, &status, deadline), -ETIMEDOUT);
    CHECK(patina_time_current() >= deadline && status == 1);
    EQUAL(patina_event_poll(handler, &notice), -EAGAIN);

    OK(patina_process_kill(process));
    OK(patina_event_wait(handler, &notice));
    EQUAL(notice.tag, 9);
    OK(patina_event_remove(handler, process.source));
    OK(patina_event_add(handler, process.source, 10));
    OK(patina_event_poll(handler, &notice));
    OK(patina_process_get_exit_status(process, &status));
    EQUAL(status, PATINA_STATUS_KILLED);
    EQUAL(patina_process_create(&(patina_process_t){0}, "child", 0), -EBUSY);
    OK(patina_process_join_until(process, NULL, 0));
}

static void one_of_two_joiners_wins(void)
{
    patina_process_t stale = process;
    process = launch("child", SLEEP);
    expect_bad_handle(stale);
    expect_bad_handle((patina_process_t){{0}});
    expect_bad_handle((patina_process_t){{patina_thread_self().id}});
    patina_thread_t loser = start(await_process, NULL, 11), winner = start(await_process, NULL, 12);
    OK(patina_process_kill(process));
    OK(join(winner));
    EQUAL(join(loser), -EIDRM);
}

int main(void)
{
    names_are_checked();
    a_run_is_watched();
    one_of_two_joiners_wins();
    EQUAL(reap(launch("child", 0xFEDCBA98)), (int)0xFEDCBA98);
    EQUAL(reap(launch("child", FAULT)), PATINA_STATUS_FAULTED);
    EQUAL(reap(launch("unready", 0)), PATINA_STATUS_FAULTED);
    return passed();
}
