/* The usual argument of scandir, which picolibc declares and lacks. */
#include <dirent.h>
#include <libc/libc.h>
#include <string.h>

WEAK int alphasort(const struct dirent **a, const struct dirent **b)
{
    return strcoll((*a)->d_name, (*b)->d_name);
}
