#include "../check.h"
#include <setjmp.h>
static jmp_buf back;
static volatile float input = 1.5f;
__attribute__((noipa)) static void validate(float x)
{
    if (x > 100)
        longjmp(back, 1);
}
__attribute__((noipa)) static float parse(void)
{
    float scaled = input * 1000;
    validate(scaled);
    return scaled;
}
__attribute__((noipa)) static int try_parse(void)
{
    if (setjmp(back))
        return -1;
    parse();
    return 0;
}
int main(void)
{
    float gain = input * 2; /* main calls no setjmp, so C promises that this stays 3 */
    EQUAL(try_parse(), -1);
    patina_io_print("gain %.1f\n", gain);
    CHECK(gain == 3.0f);
    return passed();
}
