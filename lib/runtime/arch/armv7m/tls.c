/* How compiled code finds its thread-local variables. It may change no register but r0. */
__attribute__((naked)) void __aeabi_read_tp(void)
{
    __asm__("ldr r0, =patina_thread_words\n"
            "ldr r0, [r0, #4]\n"
            "bx lr\n"
            ".ltorg");
}
