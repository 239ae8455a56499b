/* A component under an MMU: code, constants and data, a page apart. The composer defines code_start. */
PHDRS
{
    code PT_LOAD FLAGS(5);
    constants PT_LOAD FLAGS(4);
    data PT_LOAD FLAGS(6);
    tls PT_TLS;
}

SECTIONS
{
    . = code_start;
    .text : { *(.text .text.*) } :code

    . = ALIGN(4096);
    INCLUDE constants.ld

    . = ALIGN(4096);
    .data : { LONG(0) *(.data .data.*) } :data
    .bss : { *(.bss .bss.* COMMON) } :data

    /DISCARD/ : { *(.note .note.*) }
}
