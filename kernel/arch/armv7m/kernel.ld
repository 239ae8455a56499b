/* The kernel runs in place, from flash. The composer defines code_start and data_start. */
ENTRY(_start)

PHDRS
{
    code PT_LOAD FLAGS(5);
    constants PT_LOAD FLAGS(4);
    data PT_LOAD FLAGS(6);
}

SECTIONS
{
    . = code_start;
    /* The second has a table of vectors too, whose alignment wastes least here. */
    .text : { KEEP(*(.vectors)) *(.text.power_off_by_semihosting) *(.text .text.*) } :code
    .rodata : ALIGN(4) { *(.rodata .rodata.*) . = ALIGN(4); } :constants
    data_image = .;

    . = data_start;
    .data : { *(.data .data.*) . = ALIGN(8); } :data
    data_bytes = SIZEOF(.data);
    .bss : {
        bss_start = .;
        /* First, so that an exception in the kernel saves its state over nothing but this. */
        . += 384;
        kernel_stack_top = .;
        *(.bss .bss.*)
    } :data
    bss_bytes = SIZEOF(.bss);
    /* It lasts over a reset. */
    .noinit (NOLOAD) : { *(.noinit) } :data

    /DISCARD/ : { *(.ARM.exidx*) }
}
