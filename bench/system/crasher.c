/* Load: a crash loop, which leaves memory behind each time for the system to take back. */
#include <patina.h>

int main(void)
{
    void *pages;
    patina_mem_alloc_pages(&pages, 4);
    __builtin_trap();
}
