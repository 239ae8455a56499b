#include "greeter.h"
#include <stdio.h>

int main(void)
{
    char greeting[32];
    int number = greeter_greet("world", greeting, sizeof greeting);
    if (number < 0)
        return 1;
    printf("%s (greeting %d)\n", greeting, number);
    return 0;
}
