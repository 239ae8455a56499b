/* const char page[] */
    .section .rodata.page, "a"
    .global page
page:
    .incbin "page.html"
    .byte   0
