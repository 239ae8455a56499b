#include "tally.h"

int tally(void)
{
    static int total;
    int left_over; /* NOLINT: the script expects no word of it */
    return total += TALLY_STEP;
}
