/* A slot's code, and a sealed component, put their own data back at the start of each run. */
#include <arch_call.h>
#include <string.h>

/* From lib/link/whole.ld. The kernel may write the words below patina_data_start at any time. */
extern const char patina_data_image[];
extern char patina_data_start[], patina_data_zeros[], patina_data_end[];
#define KERNELS_BYTES 8

static __attribute__((used)) void reload(void)
{
    memcpy(patina_data_start, patina_data_image + KERNELS_BYTES,
           (size_t)(patina_data_zeros - patina_data_start));
    memset(patina_data_zeros, 0, (size_t)(patina_data_end - patina_data_zeros));
}

ENTRY(patina_runtime_reload, "bl reload\n", patina_entry_patina_runtime_init)
