// Puts arm.rpk, from the assembler's include path, in flash.
    .section .rodata.model, "a"
    .global model_bytes, model_size
    .balign 4
model_size:
    .long model_end - model_bytes
model_bytes:
    .incbin "arm.rpk"
model_end:

    .section .note.GNU-stack, "", %progbits
