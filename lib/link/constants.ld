/* The sections of a component's read-only segment. */
.rodata : { LONG(0) *(.rodata .rodata.* .data.rel.ro .data.rel.ro.*) } :constants
.ARM.extab : { *(.ARM.extab*) }
.ARM.exidx : { PROVIDE(__exidx_start = .); *(.ARM.exidx*) PROVIDE(__exidx_end = .); }
.init_array : ALIGN(4) {
    __init_array_start = .;
    *(.init_if_used) /* only what some linked code refers to */
    KEEP(*(.preinit_array))
    KEEP(*(SORT_BY_INIT_PRIORITY(.init_array.*)))
    KEEP(*(.init_array))
    __init_array_end = .;
}
.fini_array : ALIGN(4) {
    __fini_array_start = .;
    KEEP(*(SORT_BY_INIT_PRIORITY(.fini_array.*)))
    KEEP(*(.fini_array))
    KEEP(*(.fini_array*)) /* Newer picolibc calls the atexit handlers from here. The last runs first. */
    __fini_array_end = .;
}
.tdata : ALIGN(8) { __tdata_start = .; *(.tdata .tdata.*) } :constants :tls
.tbss : { *(.tbss .tbss.* .tcommon) } :constants :tls
