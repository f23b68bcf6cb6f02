// A touch panel that says which part of a robot arm was touched. The model stays in flash, and
// there is no heap.
#include <raypick.h>

#include "board.h"

// Returns an error to the caller.
#define TRY(call)                      \
    do {                               \
        RaypickStatus status = (call); \
        if (status < 0) return status; \
    } while (0)

// What a touch controller would report: x from 0 to 240, y from 0 to 320.
static const uint16_t touches[][2] = {
    {25, 160}, {75, 160}, {140, 160}, {200, 143}, {111, 120}, {128, 87},
};

static RaypickModel model;
static RaypickCamera camera;
static RaypickScene *scene;
static uint8_t scene_memory[RAYPICK_SCENE_BYTES(1)];
// At least the model's pose_bytes. Only an instance whose parts move needs this.
static uint8_t pose_memory[2560];

// The panel is mounted on its side, so the picture is 320 wide and 240 high.
static RaypickStatus set_up_camera(void) {
    const float eye[3] = {0, 1.9f, 6}, target[3] = {0, 1.9f, 0}, up[3] = {0, 1, 0};
    const RaypickViewport viewport = {0, 0, 320, 240};
    float view[16];
    TRY(raypick_look_at(eye, target, up, view));
    TRY(raypick_camera_perspective(&viewport, view, 0.7f, 0.1f, 20, &camera));
    return raypick_camera_set_panel(&camera, 240, 320, 90, false);
}

static RaypickStatus print_part_at(uint16_t x, uint16_t y) {
    RaypickRay ray;
    RaypickHit hit;
    TRY(raypick_camera_ray(&camera, x, y, &ray));
    RaypickStatus picked = raypick_pick(scene, &ray, NULL, &hit);
    if (picked == RAYPICK_NOTHING) print("nothing");
    if (picked != RAYPICK_OK) return picked;

    RaypickNodeInfo node;
    TRY(raypick_model_node(&model, hit.node, &node));
    for (size_t i = 0; i < node.name_length; i++) board_put(node.name[i]);
    return RAYPICK_OK;
}

static RaypickStatus report(const char *title) {
    print(title);
    for (size_t i = 0; i < sizeof touches / sizeof *touches; i++) {
        print("  touch (");
        print_number(touches[i][0]);
        print(", ");
        print_number(touches[i][1]);
        print("): ");
        TRY(print_part_at(touches[i][0], touches[i][1]));
        print("\n");
    }
    return RAYPICK_OK;
}

static RaypickStatus bend_elbow(RaypickInstance arm) {
    // A quarter turn about z, at the end of the upper arm.
    const float bent[16] = {0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1, 0, 0, 1.4f, 0, 1};
    RaypickPoseChange change = {.kind = RAYPICK_POSE_LOCAL, .values = bent, .value_count = 16};
    TRY(raypick_model_find_node(&model, "forearm", &change.node));
    return raypick_scene_pose(scene, arm, &change, 1);
}

static RaypickStatus run(void) {
    const float identity[16] = RAYPICK_IDENTITY;
    RaypickInstance arm;
    TRY(set_up_camera());
    TRY(raypick_model_open(model_bytes, model_size, &model));
    TRY(raypick_scene_init(scene_memory, sizeof scene_memory, 1, &scene));
    TRY(raypick_scene_insert(scene, &model, identity, &arm));
    TRY(raypick_scene_set_pose_buffer(scene, arm, pose_memory, sizeof pose_memory));

    TRY(report("at rest\n"));
    TRY(bend_elbow(arm));
    return report("with the elbow bent\n");
}

int main(void) {
    RaypickStatus status = run();
    if (status < 0) {
        print(raypick_status_text(status));
        print("\n");
    }
    return status < 0;
}
