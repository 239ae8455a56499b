/* picolibc 1.8 has the checked forms of sprintf, fgets and the like, and forgets to include them. */
#pragma GCC system_header
#include_next <stdio.h>

#if defined __SSP_FORTIFY_LEVEL && __SSP_FORTIFY_LEVEL > 0
#include <ssp/stdio.h>
#endif
