/* The one component that the kernel starts. It builds the others, loads their data, and hands the CPU
 * to the scheduler. It keeps only its view of the images. */
#include "plan.h"
#include <constructor/constructor.h>
#include <call/kernel_calls.h>
#include <string.h>
#include <stubs/control.h>

static void load(const struct data_plan *data)
{
    memcpy((void *)data->address, (const void *)data->image, data->image_bytes);
    memset((void *)(data->address + data->image_bytes), 0, data->bytes - data->image_bytes);
}

static __attribute__((used)) _Noreturn void construct(void)
{
    build_system();
    EACH (data, constructor_plan.data)
        load(data);
    sched_boot();
    raise_abort();
}

ENTRY(patina_runtime_thread_entry, PROLOGUE_NONE, construct)

int constructor_reset(uint32_t domain)
{
    require(domain >= DOMAIN_FIRST_APPLICATION && domain < constructor_plan.domain_count);
    load(&constructor_plan.data.each[domain]);
    return 0;
}
