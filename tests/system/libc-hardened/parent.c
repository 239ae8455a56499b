#include "../check.h"
#include "orders.h"

int main(void)
{
    OK(reap(launch("protected", BEHAVE)));
    OK(reap(launch("trapping", BEHAVE)));
    OK(reap(launch("reporting", BEHAVE)));
    for (enum order order = SMASH_STACK; order <= SUBTRACT_TOO_MUCH; order++)
        EQUAL(reap(launch("protected", order)), PATINA_STATUS_FAULTED);
    EQUAL(reap(launch("trapping", SMASH_STACK)), PATINA_STATUS_FAULTED);
    EQUAL(reap(launch("trapping", OVERFLOW_COPY)), PATINA_STATUS_FAULTED);
    EQUAL(reap(launch("trapping", ADD_TOO_MUCH)), PATINA_STATUS_FAULTED);
    EQUAL(reap(launch("reporting", OVERFLOW_PRINT)), PATINA_STATUS_FAULTED);
    EQUAL(reap(launch("reporting", ADD_TOO_MUCH)), PATINA_STATUS_FAULTED);
    return passed();
}
