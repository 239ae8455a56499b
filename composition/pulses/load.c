/* Other work, which the pulses interrupt and never switch away from. */
int main(void)
{
    for (;;) {
    }
}
