#include <patina.h>

int main(void) { return patina_thread_sleep_until(PATINA_FOREVER); }
