/* A slot's code, or a sealed component: one image that holds all it needs to start. The composer defines both
 * starts, and puts the initial data at patina_data_image. */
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
    .text : { KEEP(*(.entry_table)) *(.text .text.*) } :code
    . = ALIGN(8);
    INCLUDE constants.ld
    /* The linker puts sections that are not named here before each of these two steps. */
    . = ALIGN(8);
    patina_data_image = .;

    . = data_start;
    .data : { patina_thread_words = .; QUAD(0) patina_data_start = .; *(.data .data.*) } :data
    .bss : { patina_data_zeros = .; *(.bss .bss.* COMMON) } :data
    . = ALIGN(8);
    .data_end : { patina_data_end = .; } :data

    /DISCARD/ : { *(.note .note.*) }
}
