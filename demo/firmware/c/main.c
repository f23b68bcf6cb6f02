// A touch panel that shows a moving robot arm, and highlights the part that is touched. The model
// stays in flash, and there is no heap.
#include <raypick.h>

#include "arm.h"
#include "board.h"

// Returns an error to the caller.
#define TRY(call)                      \
    do {                               \
        RaypickStatus status = (call); \
        if (status < 0) return status; \
    } while (0)

// A taller strip takes more RAM, and draws a frame sooner.
enum { WIDTH = 320, HEIGHT = 240, STRIP_ROWS = 4, STRIP = WIDTH * STRIP_ROWS, FINGER_RADIUS = 12 };

// What a touch controller would report, and when: x from 0 to 240, y from 0 to 320.
static const struct Touch {
    float seconds;
    uint16_t x, y;
} touches[] = {{0, 25, 160}, {0, 200, 130}, {0.5f, 180, 160}, {0.7f, 128, 120}};

static RaypickModel model;
static RaypickCamera camera;
static RaypickScene *scene;
static RaypickShading shading;
static uint8_t scene_memory[RAYPICK_SCENE_BYTES(1)];
// Only an instance whose parts move needs this.
static uint8_t pose_memory[ARM_POSE_BYTES];

// The panel is mounted on its side, so the picture is 320 wide and 240 high.
static RaypickStatus set_up_camera(void) {
    const float eye[3] = {1.5f, 3.2f, 5.6f}, target[3] = {0, 1.7f, 0}, up[3] = {0, 1, 0};
    const RaypickViewport viewport = {0, 0, WIDTH, HEIGHT};
    float view[16];
    TRY(raypick_look_at(eye, target, up, view));
    TRY(raypick_camera_perspective(&viewport, view, 0.7f, 0.1f, 20, &camera));
    return raypick_camera_set_panel(&camera, HEIGHT, WIDTH, 90, false);
}

// Highlights the part under a touch, and prints its name.
static RaypickStatus on_touch(const struct Touch *touch) {
    RaypickHit hit;
    RaypickNodeInfo node = {.name = "nothing", .name_length = 7};
    RaypickStatus touched = raypick_touch(scene, &camera, touch->x + 0.5f, touch->y + 0.5f, FINGER_RADIUS, NULL, &hit);
    TRY(touched);
    shading = (RaypickShading){.background = 0x181c24, .highlight_color = 0xffa020};
    if (touched == RAYPICK_OK) {
        shading.highlight_instance = hit.instance;
        shading.highlight_part = hit.part;
        TRY(raypick_model_node(&model, hit.node, &node));
    }
    print("touch (");
    print_number(touch->x);
    print(", ");
    print_number(touch->y);
    print("): ");
    for (size_t i = 0; i < node.name_length; i++) board_put(node.name[i]);
    print("\n");
    return RAYPICK_OK;
}

// Sends a frame to the screen, a strip at a time.
static RaypickStatus draw(void) {
    static uint16_t pixels[STRIP];
    static uint32_t depths[STRIP];
    screen_begin_frame();
    for (RaypickWindow strip = {0, 0, WIDTH, STRIP_ROWS}; strip.y < HEIGHT; strip.y += STRIP_ROWS) {
        TRY(raypick_draw_rgb565(scene, &camera, &strip, NULL, &shading, pixels, depths, STRIP));
        screen_write(pixels, STRIP);
    }
    screen_end_frame();
    return RAYPICK_OK;
}

static RaypickStatus run(void) {
    const float identity[16] = RAYPICK_IDENTITY;
    RaypickInstance arm;
    TRY(set_up_camera());
    TRY(raypick_model_open(model_bytes, model_size, &model));
    TRY(raypick_scene_init_small(scene_memory, sizeof scene_memory, 1, &scene));
    TRY(raypick_scene_insert(scene, &model, identity, &arm));
    TRY(raypick_scene_set_pose_buffer(scene, arm, pose_memory, sizeof pose_memory));

    for (size_t i = 0; i < sizeof touches / sizeof *touches; i++) {
        TRY(raypick_scene_apply_clip(scene, arm, ARM_CLIP_REACH, touches[i].seconds));
        TRY(on_touch(&touches[i]));
        TRY(draw());
    }
    return RAYPICK_OK;
}

int main(void) {
    RaypickStatus status = run();
    if (status < 0) {
        print(raypick_status_text(status));
        print("\n");
    }
    return status < 0;
}
