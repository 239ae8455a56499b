/* -D_FORTIFY_SOURCE=3 asks for checks against sizes that are known only at run time, such as those of
 * malloc's blocks. picolibc 1.8 takes it for level 2. */
#pragma GCC system_header
#include_next <ssp/ssp.h>

#if __SSP_FORTIFY_LEVEL == 2 && _FORTIFY_SOURCE > 2 && __has_builtin(__builtin_dynamic_object_size)
#undef __ssp_bos
#undef __ssp_bos0
#define __ssp_bos(pointer)  __builtin_dynamic_object_size(pointer, 1)
#define __ssp_bos0(pointer) __builtin_dynamic_object_size(pointer, 0)
#endif
