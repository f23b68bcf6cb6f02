/* Follows a memory map from benches/boards/support/memory, which names FLASH and RAM. */
SECTIONS {
    .text : { KEEP(*(.first)) *(.text .text.*) } > FLASH
    .rodata : { *(.rodata .rodata.* .srodata .srodata.*) . = ALIGN(4); } > FLASH
    .data : ALIGN(4) {
        data_start = .;
        *(.data .data.* .sdata .sdata.*)
        data_end = ALIGN(4);
    } > RAM AT > FLASH
    .bss (NOLOAD) : ALIGN(4) {
        bss_start = .;
        *(.bss .bss.* .sbss .sbss.*)
        bss_end = ALIGN(4);
    } > RAM
    /* Nothing unwinds. */
    /DISCARD/ : { *(.ARM.exidx* .ARM.extab* .eh_frame) }
}

data_in_flash = LOADADDR(.data);
stack_top = ORIGIN(RAM) + LENGTH(RAM);
