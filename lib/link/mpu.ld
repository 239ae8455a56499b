/* A component under an MPU: code and constants in flash, data in RAM. The composer defines both starts. */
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
    . = ALIGN(8);
    INCLUDE constants.ld

    . = data_start;
    .data : { patina_thread_words = .; QUAD(0) *(.data .data.*) } :data
    .bss : { *(.bss .bss.* COMMON) } :data

    /DISCARD/ : { *(.note .note.*) }
}
