/* Holds its one page until its starter's end kills it. */
#include "guest.h"

int main(void)
{
    OK(patina_mem_alloc_pages(&(void *){0}, 1));
    return patina_thread_sleep_until(PATINA_FOREVER);
}
