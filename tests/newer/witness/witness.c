/* Says which compiler and which C library's headers it was built with. */
#include <picolibc.h>
#include <stdio.h>

int main(void)
{
    printf("gcc %d.%d\n", __GNUC__, __GNUC_MINOR__);
    printf("picolibc %s\n", __PICOLIBC_VERSION__);
    return 0;
}
