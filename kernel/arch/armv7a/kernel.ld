/* The kernel runs where it is loaded, in one MiB of its own. The composer defines code_start. */
ENTRY(_start)

SECTIONS
{
    . = code_start;
    .text : { KEEP(*(.text.start)) *(.text.hot) *(.text .text.*) }

    . = ALIGN(4096);
    text_end = .;
    .rodata : { *(.rodata .rodata.*) }

    . = ALIGN(4096);
    rodata_end = .;
    .data : { *(.data .data.*) }
    .bss : ALIGN(8) {
        bss_start = .;
        *(.bss .bss.*)
        . = ALIGN(8);
        bss_end = .;
        . += 128;
        abort_stack_top = .;
        . += 2048;
        kernel_stack_top = .;
        /* An exception in the kernel saves its state here. */
        . += 8;
    }
    ASSERT(. <= code_start + 0x100000, "the kernel has outgrown its MiB")

    /DISCARD/ : { *(.ARM.exidx*) }
}
