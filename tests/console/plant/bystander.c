/* It has none of the shell's rights. */
#include "../../system/check.h"

int main(void)
{
    EQUAL(patina_inspect_component(0, &(patina_component_info_t){0}), -EPERM);
    EQUAL(patina_inspect_thread(0, 0, &(patina_thread_info_t){0}), -EPERM);
    EQUAL(patina_inspect_fault(0, 0, &(patina_fault_info_t){0}), -EPERM);
    EQUAL(patina_component_restart("worker"), -EPERM);
    EQUAL(patina_io_read(&(char){0}, 1, 0), -EPERM);
    return passed();
}
