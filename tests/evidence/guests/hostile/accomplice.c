/* Gives the hostile component's calls to procmgr a process to work on. */
#include <patina.h>

int main(void) { return patina_thread_sleep_until(patina_time_current() + PATINA_US(20)); }
