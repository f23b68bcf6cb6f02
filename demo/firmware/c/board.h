// What a program needs of its board. start.c provides it under QEMU.
#ifndef BOARD_H
#define BOARD_H

#include <stddef.h>
#include <stdint.h>

// The baked model, in flash: see model.S.
extern const uint8_t model_bytes[];
extern const uint32_t model_size;

void board_put(char character);

// A 320×240 display, which takes RGB565 pixels row by row.
void screen_begin_frame(void);
void screen_write(const uint16_t *pixels, size_t count);
void screen_end_frame(void);

// The board exits with success if this returns zero.
int main(void);

static inline void print(const char *text) {
    while (*text) board_put(*text++);
}

static inline void print_number(uint32_t number) {
    if (number >= 10) print_number(number / 10);
    board_put((char)('0' + number % 10));
}

#endif
