// An application that uses both raypick and the C library's mathematics. The linker's map says whose
// sinf and fmod it got.
#include <math.h>
#include <raypick.h>

#include "board.h"

// Volatile, so that the compiler leaves the work to the library.
static volatile float angle = 0.5235988f;
static volatile double seven = 7;

static bool check(bool holds, const char *what) {
    if (!holds) print(what);
    return holds;
}

int main(void) {
    const float eye[3] = {0, 0, 5}, target[3] = {0}, up[3] = {0, 1, 0};
    float view[16];
    bool passed = check(raypick_look_at(eye, target, up, view) == RAYPICK_OK && view[14] == -5, "raypick is wrong\n");
    passed &= check(fabsf(sinf(angle) - 0.5f) < 1e-6f, "sinf is wrong\n");
    passed &= check(fmod(seven, 4) == 3, "fmod is wrong\n");
    print(passed ? "passed\n" : "failed\n");
    return !passed;
}
