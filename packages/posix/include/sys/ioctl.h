#ifndef PATINA_POSIX_SYS_IOCTL_H
#define PATINA_POSIX_SYS_IOCTL_H

#include <sys/cdefs.h>

#define FIONREAD 1
#define FIONBIO  2

__BEGIN_DECLS
int ioctl(int descriptor, unsigned long request, ...);
__END_DECLS

#endif
