#include "../../system/check.h"
#include "table.h"

int main(void)
{
    for (uint32_t index = 0;; index++) {
        int status = reap(launch("toucher", index));
        if (status == NO_MORE)
            return 0;
        patina_io_print("%s\n", status == PATINA_STATUS_FAULTED ? "stopped" : "reached");
    }
}
