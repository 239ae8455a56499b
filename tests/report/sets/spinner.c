#include "neighbour.h"

int main(void)
{
    for (;;) {
        for (patina_time_t end = await_episode(); is_before(end);)
            spin(2000);
    }
}
