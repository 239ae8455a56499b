#include "stated.h"
#include <stdio.h>

#define SHOW(function, argument) printf(#function " took %d\n", function(argument))

int main(void)
{
    SHOW(direct, 9);
    SHOW(namesake, 3);
    SHOW(mutual, 6);
    SHOW(dispatch, 0);
    SHOW(through_a_pointer, 5);
    SHOW(sorts, 0);
    return 0;
}
