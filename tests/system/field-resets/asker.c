#include <patina.h>

int main(void)
{
    patina_io_print("an unfinished line");
    patina_io_print("returned from the reboot with %d\n", patina_system_reboot());
    return 1;
}
