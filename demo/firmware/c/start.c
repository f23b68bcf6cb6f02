// Start-up, printing, a screen and exit for a Cortex-M or an RV32, with no C library. Text and the exit
// status go to the emulator or the debug probe, by semihosting.
#include "board.h"

// From link.ld.
extern uint32_t data_in_flash[], data_start[], data_end[], bss_start[], bss_end[], stack_top[];

enum { OPEN = 1, CLOSE = 2, WRITE_CHARACTER = 3, WRITE = 5, EXIT = 0x18, SUCCESS = 0x20026, FAILURE = 0x20023 };

static uintptr_t semihost(uintptr_t operation, uintptr_t argument) {
#ifdef __riscv
    register uintptr_t first __asm__("a0") = operation, second __asm__("a1") = argument;
    __asm__ volatile(".balign 16\n .option push\n .option norvc\n"
                     "slli x0, x0, 0x1f\n ebreak\n srai x0, x0, 7\n .option pop"
                     : "+r"(first) : "r"(second) : "memory");
#else
    register uintptr_t first __asm__("r0") = operation, second __asm__("r1") = argument;
    __asm__ volatile("bkpt 0xab" : "+r"(first) : "r"(second) : "memory");
#endif
    return first;
}

void board_put(char character) {
    semihost(WRITE_CHARACTER, (uintptr_t)&character);
}

#if !__STDC_HOSTED__
// The compiler calls these even where there is no C library.
void *memset(void *to, int byte, size_t size) {
    for (size_t i = 0; i < size; i++) ((uint8_t *)to)[i] = (uint8_t)byte;
    return to;
}

void *memcpy(void *restrict to, const void *restrict from, size_t size) {
    for (size_t i = 0; i < size; i++) ((uint8_t *)to)[i] = ((const uint8_t *)from)[i];
    return to;
}
#endif

// The host's file frame.ppm stands in for the display. Each frame also prints an FNV-1a hash.
static uintptr_t frame;
static uint32_t hash;

static void write_frame(const void *bytes, size_t size) {
    semihost(WRITE, (uintptr_t)(uintptr_t[]){frame, (uintptr_t)bytes, size});
}

void screen_begin_frame(void) {
    static const char name[] = "frame.ppm", header[] = "P6 320 240 255\n";
    enum { WRITE_BINARY = 5 };
    frame = semihost(OPEN, (uintptr_t)(uintptr_t[]){(uintptr_t)name, WRITE_BINARY, sizeof name - 1});
    write_frame(header, sizeof header - 1);
    hash = 0x811c9dc5;
}

void screen_write(const uint16_t *pixels, size_t count) {
    for (const uint16_t *pixel = pixels; pixel < pixels + count; pixel++) {
        hash = (hash ^ *pixel) * 0x01000193;
        write_frame((uint8_t[]){*pixel >> 11 << 3, *pixel >> 5 << 2, *pixel << 3}, 3);
    }
}

void screen_end_frame(void) {
    semihost(CLOSE, (uintptr_t)&frame);
    print("frame ");
    print_number(hash);
    print("\n");
}

__attribute__((used, aligned(4))) static void fault(void) {
    print("processor fault\n");
    semihost(EXIT, FAILURE);
}

__attribute__((used)) static void start(void) {
#ifdef __ARM_FP
    // The FPU is off until coprocessors 10 and 11 are enabled.
    *(volatile uint32_t *)0xe000ed88 |= 0xf << 20;
    __asm__ volatile("dsb\n isb" ::: "memory");
#endif
    const uint32_t *from = data_in_flash;
    for (uint32_t *word = data_start; word < data_end; word++) *word = *from++;
    for (uint32_t *word = bss_start; word < bss_end; word++) *word = 0;
    semihost(EXIT, main() == 0 ? SUCCESS : FAILURE);
}

// The processor begins with what is first in flash.
#ifdef __riscv
__asm__(".pushsection .first, \"ax\"\n .option push\n .option arch, +zicsr\n"
        "la sp, stack_top\n la t0, fault\n csrw mtvec, t0\n j start\n"
        ".option pop\n .popsection");
#else
__attribute__((used, section(".first"))) static const struct {
    uint32_t *stack;
    void (*reset)(void), (*non_maskable)(void), (*hard_fault)(void);
} vectors = {stack_top, start, fault, fault};
#endif
