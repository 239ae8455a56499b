#include <patina.h>

int main(void)
{
    patina_log(PATINA_LOG_INFO, INFO);
    patina_log(PATINA_LOG_DEBUG, DEBUG);
    return 0;
}
