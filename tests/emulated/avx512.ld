/* The boot sector, and straight after it on the disk everything else. */
SECTIONS {
    .boot 0x7c00 : { *(.boot) }
    .text 0x400000 : AT(0x7e00) { *(.text* .ltext* .rodata* .data* .got* .draws) }
    image_end = .;
    .bss : { *(.bss*) }
}
