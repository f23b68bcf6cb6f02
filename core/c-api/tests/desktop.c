// A desktop as a board, for interface.c.
#include <stdio.h>

#include "board.h"

void board_put(char character) {
    putchar(character);
}
