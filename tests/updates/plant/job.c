#include <patina.h>

int main(void)
{
    if (patina_process_arg())
        patina_update_confirm();
    return 50 + EDITION;
}
