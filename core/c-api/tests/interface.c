// Calls every function through the header, on a desktop and on each board, with the arm of
// demo/firmware. Its forearm is a box 0.3 wide and deep, from y = 1.8 to y = 3.
#include <float.h>
#include <raypick.h>

#include "board.h"

// Programs that are already compiled rely on these, so they can never change.
#define WORD sizeof(void *)
_Static_assert(sizeof(RaypickModel) == 8 * WORD, "");
_Static_assert(sizeof(RaypickModelInfo) == 64 + WORD, "");
_Static_assert(sizeof(RaypickNodeInfo) == 104 + 2 * WORD, "");
_Static_assert(sizeof(RaypickPartInfo) == 64, "");
_Static_assert(sizeof(RaypickMesh) == 64 + 4 * WORD, "");
_Static_assert(sizeof(RaypickTriangle) == 64, "");
_Static_assert(sizeof(RaypickCamera) == 320, "");
_Static_assert(sizeof(RaypickPoseChange) == 8 + 2 * WORD, "");
_Static_assert(sizeof(RaypickOptions) == 8 + 10 * WORD, "");
_Static_assert(sizeof(RaypickShading) == 24 + 8 * WORD, "");
_Static_assert(sizeof(RaypickHit) == 96, "");
_Static_assert(sizeof(RaypickVolume) == 32 && sizeof(RaypickPrimitive) == 96, "");
_Static_assert(sizeof(RaypickVisitor) == 3 * WORD && sizeof(RaypickCameraInfo) == 128, "");
_Static_assert(sizeof(RaypickSelected) == 32, "");
_Static_assert(RAYPICK_SCENE_BYTES(10) == 4352 && RAYPICK_ID_BUFFER_BYTES(2, 5) == 712, "");

#if __STDC_HOSTED__
// On the heap, Valgrind sees where memory ends and what has not been written. With SHORTFALL it
// must complain.
#include <stdlib.h>
#ifndef SHORTFALL
#define SHORTFALL 0
#endif
#define MEMORY(name, size) uint8_t *const name = malloc((size) - SHORTFALL)
#else
#define MEMORY(name, size) static uint8_t name[size]
#endif

#define CHECK(condition) check(condition, __LINE__)
#define OK(call) CHECK((call) == RAYPICK_OK)

enum { BASE, UPPER_ARM, FOREARM, HAND };

static uint32_t failures;
static RaypickModel model;
static RaypickCamera camera;
static RaypickScene *scene;
static RaypickInstance arm;
static RaypickHit hit, hits[3];
static size_t count;

static const float identity[16] = RAYPICK_IDENTITY;
static const RaypickRay at_forearm = {{0.05f, 2.5f, 5}, {0, 0, -2}, 0, FLT_MAX};

static void check(bool holds, uint32_t line) {
    if (holds) return;
    failures++;
    print("failed at line ");
    print_number(line);
    print("\n");
}

static bool is_near(float value, float expected) {
    return value > expected - 1e-3f && value < expected + 1e-3f;
}

static void models(void) {
    RaypickModelInfo info;
    RaypickNodeInfo node;
    RaypickPartInfo part;
    RaypickOrigin origin = {{1, 1, 1}};
    bool double_sided = true, visible = false;
    uint32_t forearm;
    CHECK(raypick_model_info(&model, &info) == RAYPICK_ERROR_UNINITIALIZED);
    CHECK(raypick_model_open(model_bytes, model_size - 1, &model) == RAYPICK_ERROR_DAMAGED);
    CHECK(raypick_model_open(NULL, model_size, &model) == RAYPICK_ERROR_NULL);
    CHECK(raypick_status_text(RAYPICK_ERROR_NULL)[2] == 'p');
    OK(raypick_model_open(model_bytes, model_size, &model));
    OK(raypick_model_info(&model, &info));
    CHECK(info.node_count == 6 && info.part_count == 6 && is_near(info.bounds_max[1], 3.6f));
    OK(raypick_model_find_node(&model, "forearm", &forearm));
    OK(raypick_model_node(&model, forearm, &node));
    CHECK(node.name_length == 7 && node.parent == UPPER_ARM && node.local_transform[13] == 1.4f);
    OK(raypick_model_part(&model, 2, &part));
    CHECK(part.node == FOREARM && part.triangle_count == 12);
    OK(raypick_model_origin(&model, &origin));
    OK(raypick_model_part_is_double_sided(&model, 2, &double_sided));
    OK(raypick_model_node_is_visible_in_source(&model, forearm, &visible));
    CHECK(origin.point[2] == 0 && !double_sided && visible);
}

// Leaves a camera in which (x, y) of the world is at the pixel (200 + 100 x, 400 - 100 y).
static void cameras(void) {
    const RaypickViewport viewport = {0, 0, 400, 400};
    const float eye[3] = {0, 2, 5}, target[3] = {0, 2, 0}, up[3] = {0, 1, 0}, at[3] = {1, 3, 0};
    float view[16], pixel[2], point[3];
    RaypickRay ray;
    OK(raypick_look_at(eye, target, up, view));
    OK(raypick_camera_perspective(&viewport, view, 1.5707964f, 1, 9, &camera));
    OK(raypick_camera_project(&camera, at, pixel));
    CHECK(is_near(pixel[0], 240) && is_near(pixel[1], 160));

    const float vulkan[16] = {0.5f, 0, 0, 0, 0, -0.5f, 0, 0, 0, 0, -0.1f, 0, 0, 0, 0, 1};
    OK(raypick_camera_from_matrices(&viewport, view, vulkan, &(RaypickClipSpace){0, 1, true}, &camera));
    OK(raypick_camera_set_input(&camera, (const float[]){2, 0, 0, 0, 2, 0}));
    OK(raypick_camera_ray(&camera, 150, 50, &ray));
    CHECK(is_near(ray.origin[0], 1) && is_near(ray.origin[1], 3) && is_near(ray.end, 10));
    const float touches[6] = {0, 0, 0, 100, 50, 0}, targets[6] = {10, 20, 210, 20, 10, 220};
    float rows[6];
    CHECK(raypick_calibrate(touches, targets, 2, rows) == RAYPICK_ERROR_SIZE);
    CHECK(raypick_calibrate((const float[]){0, 0, 1, 1, 2, 2}, targets, 3, rows) == RAYPICK_ERROR_ARGUMENT);
    OK(raypick_calibrate(touches, targets, 3, rows));
    OK(raypick_camera_set_input(&camera, rows));
    OK(raypick_camera_ray(&camera, 20, 145, &ray));
    CHECK(is_near(ray.origin[0], 1) && is_near(ray.origin[1], 3));
    OK(raypick_camera_set_panel(&camera, 400, 400, 180, true));
    OK(raypick_camera_ray(&camera, 300, 300, &ray));
    CHECK(is_near(ray.origin[0], 1) && is_near(ray.origin[1], 3));
    OK(raypick_camera_cursor_at(&camera, at, pixel));
    CHECK(is_near(pixel[0], 300) && is_near(pixel[1], 300));

    OK(raypick_camera_orthographic(&viewport, view, 4, 0, 10, &camera));
    OK(raypick_camera_point_on_plane(&camera, 300, 100, &(RaypickPlane){{0, 0, 3}, {0, 0, -1}}, point));
    CHECK(is_near(point[0], 1) && is_near(point[1], 3) && is_near(point[2], -1));
    OK(raypick_camera_point_on_axis(&camera, 300, 100, target, up, point));
    CHECK(is_near(point[0], 0) && is_near(point[1], 3));
}

static void scenes(void) {
    // More than eight instances need a tree. The memory is off its alignment on purpose.
    enum { SIZE = 1 + RAYPICK_SCENE_BYTES(10) };
    MEMORY(memory, SIZE);
    RaypickInstance other;
    float moved[16] = RAYPICK_IDENTITY;
    CHECK(raypick_scene_init(memory + 1, SIZE - 2, 10, &scene) == RAYPICK_ERROR_SIZE);
    OK(raypick_scene_init(memory + 1, SIZE - 1, 10, &scene));
    OK(raypick_scene_insert(scene, &model, identity, &arm));
    for (moved[12] = 10; moved[12] < 19; moved[12]++) OK(raypick_scene_insert(scene, &model, moved, &other));
    CHECK(raypick_scene_insert(scene, &model, moved, &other) == RAYPICK_ERROR_FULL);

    moved[12] = 0, moved[14] = 1;
    OK(raypick_scene_set_transforms(scene, &other, moved, 1));
    OK(raypick_pick(scene, &at_forearm, NULL, &hit));
    CHECK(hit.instance == other && is_near(hit.distance, 3.85f));
    OK(raypick_scene_set_layers(scene, other, 4));
    OK(raypick_pick(scene, &at_forearm, &(RaypickOptions){.skip_layers = 4}, &hit));
    CHECK(hit.instance == arm);
    OK(raypick_scene_set_visible(scene, arm, false));
    CHECK(raypick_pick_any(scene, &at_forearm, &(RaypickOptions){.skip_layers = 4}) == RAYPICK_NOTHING);
    OK(raypick_scene_set_visible(scene, arm, true));
    OK(raypick_scene_remove(scene, other));
    CHECK(raypick_scene_set_transform(scene, other, identity) == RAYPICK_ERROR_STALE);
}

static void poses(void) {
    enum { SIZE = 2560 };
    MEMORY(memory, SIZE);
    float aside[16] = RAYPICK_IDENTITY, hand[16];
    aside[12] = 1;
    const RaypickPoseChange change = {RAYPICK_POSE_IN_MODEL, FOREARM, aside, 16};
    CHECK(raypick_scene_pose(scene, arm, &change, 1) == RAYPICK_ERROR_NO_POSE_BUFFER);
    CHECK(raypick_scene_set_pose_buffer(scene, arm, memory, 100) == RAYPICK_ERROR_SIZE);
    OK(raypick_scene_set_pose_buffer(scene, arm, memory, SIZE));
    OK(raypick_scene_pose(scene, arm, &change, 1));
    OK(raypick_scene_node_transform(scene, arm, HAND, hand));
    CHECK(hand[12] == 1 && hand[13] == 1.2f);
    CHECK(raypick_pick_any(scene, &at_forearm, NULL) == RAYPICK_NOTHING);
    OK(raypick_scene_release_pose_buffer(scene, arm));
    OK(raypick_pick(scene, &at_forearm, NULL, &hit));

    const RaypickOptions skip_first = {.skip_layers = 1};
    CHECK(raypick_scene_set_part_visible(scene, arm, hit.part, false) == RAYPICK_ERROR_NO_POSE_BUFFER);
    OK(raypick_scene_set_pose_buffer(scene, arm, memory, SIZE));
    CHECK(raypick_scene_set_part_visible(scene, arm, 99, false) == RAYPICK_ERROR_NOT_FOUND);
    OK(raypick_scene_set_part_layers(scene, arm, hit.part, 2));
    OK(raypick_pick_any(scene, &at_forearm, &skip_first));
    OK(raypick_scene_set_node_layers(scene, arm, FOREARM, 0));
    CHECK(raypick_pick_any(scene, &at_forearm, &skip_first) == RAYPICK_NOTHING);
    OK(raypick_scene_set_node_visible(scene, arm, FOREARM, false));
    CHECK(raypick_pick_any(scene, &at_forearm, NULL) == RAYPICK_NOTHING);
    OK(raypick_scene_replace_model(scene, arm, &model));
    OK(raypick_pick_any(scene, &at_forearm, NULL));
    CHECK(raypick_scene_pose(scene, arm, &change, 1) == RAYPICK_ERROR_NO_POSE_BUFFER);
}

static bool is_beyond(const RaypickHit *candidate, void *distance) {
    return candidate->distance > *(float *)distance;
}

static void rays(void) {
    OK(raypick_pick_model(&model, identity, &at_forearm, NULL, &hit));
    CHECK(hit.instance == 0 && hit.node == FOREARM && is_near(hit.normal[2], 1) && hit.flags == 0);
    OK(raypick_pick_all(scene, &at_forearm, NULL, hits, 3, &count));
    CHECK(count == 2 && is_near(hits[0].distance, 4.85f) && hits[1].flags == RAYPICK_HIT_BACK);
    CHECK(raypick_pick_all(scene, &at_forearm, NULL, hits, 1, &count) == RAYPICK_MORE && count == 1);

    float middle = 5;
    OK(raypick_pick(scene, &at_forearm, &(RaypickOptions){.filter = is_beyond, .context = &middle}, &hit));
    CHECK(is_near(hit.point[2], -0.15f));
    const RaypickPlane section = {{0, 0, -7}, {0, 0, 0}};
    RaypickOptions options = {.clip_planes = &section, .clip_plane_count = 1};
    OK(raypick_pick_any(scene, &at_forearm, &options));
    options.flags = RAYPICK_CULL_BACK;
    CHECK(raypick_pick_any(scene, &at_forearm, &options) == RAYPICK_NOTHING);
    OK(raypick_pick(scene, &at_forearm, &(RaypickOptions){.flags = RAYPICK_SPHERES}, &hit));
    CHECK(hit.triangle == RAYPICK_NONE);
}

static RaypickFlow count_part(const RaypickHit *found, void *counter) {
    *(size_t *)counter += found->instance == arm;
    return RAYPICK_FLOW_SKIP_PART;
}

static bool reaches_forearm(const float *low, const float *high, void *counter) {
    return counter && low[0] < 1 && low[1] <= 2.5f && high[1] >= 2.5f;
}

static RaypickFlow count_crossing(const RaypickPrimitive *primitive, void *counter) {
    int above = 0;
    for (int corner = 0; corner < 3; corner++) above += primitive->points[corner][1] > 2.5f;
    CHECK(primitive->kind == RAYPICK_PRIMITIVE_TRIANGLE);
    *(size_t *)counter += above % 3 != 0;
    return RAYPICK_FLOW_CONTINUE;
}

static void beyond_rays(void) {
    RaypickVolume volume = {.center = {0, 2.5f, 1}};
    OK(raypick_nearest(scene, &volume, NULL, &hit));
    CHECK(hit.node == FOREARM && is_near(hit.distance, 0.85f) && is_near(hit.point[2], 0.15f));
    volume.kind = RAYPICK_VOLUME_SPHERE, volume.radius = 0.8f;
    CHECK(raypick_nearest_model(&model, &volume, NULL, &hit) == RAYPICK_NOTHING);
    volume.radius = -1;
    CHECK(raypick_nearest(scene, &volume, NULL, &hit) == RAYPICK_ERROR_ARGUMENT);
    volume = (RaypickVolume){RAYPICK_VOLUME_CUBOID, {0, 2.5f, 1}, 0, {0.1f, 0.1f, 2}};
    count = 0;
    OK(raypick_overlap(scene, &volume, NULL, count_part, &count));
    CHECK(count == 1);

    OK(raypick_sweep(scene, &at_forearm, 0.1f, NULL, &hit));
    CHECK(hit.node == FOREARM && is_near(hit.distance, 4.75f) && is_near(hit.point[2], 0.15f));
    OK(raypick_sweep_any(scene, &at_forearm, 0, NULL));
    CHECK(raypick_sweep_any(scene, &at_forearm, -1, NULL) == RAYPICK_ERROR_ARGUMENT);

    const RaypickPlane section = {{0, 0, -7}, {0, 0, 0}};
    CHECK(raypick_pick_cap(scene, &at_forearm, NULL, &hit) == RAYPICK_NOTHING);
    OK(raypick_pick_cap(scene, &at_forearm, &(RaypickOptions){.clip_planes = &section, .clip_plane_count = 1}, &hit));
    CHECK(hit.node == FOREARM && hit.triangle == RAYPICK_NONE && is_near(hit.distance, 5));

    count = 0;
    OK(raypick_visit(scene, &(RaypickVisitor){reaches_forearm, count_crossing, &count}, NULL));
    CHECK(count == 8);
    CHECK(raypick_visit(scene, &(RaypickVisitor){0}, NULL) == RAYPICK_ERROR_NULL);
}

static void shapes(void) {
    enum { SIZE = 1024 };
    MEMORY(scratch, SIZE);
    MEMORY(bytes, SIZE);
    RaypickMesh mesh = {.shape = {RAYPICK_SHAPE_CAPSULE, {3, -1}}};
    RaypickModel capsule;
    CHECK(raypick_bake(&mesh, NULL, scratch, SIZE, bytes, SIZE, &count) == RAYPICK_ERROR_ARGUMENT);
    mesh.shape.size[1] = 0.13f;
    OK(raypick_bake(&mesh, NULL, scratch, SIZE, bytes, SIZE, &count));
    OK(raypick_model_open(bytes, count, &capsule));
    OK(raypick_pick_model(&capsule, identity, &at_forearm, NULL, &hit));
    CHECK(hit.triangle == RAYPICK_NONE && is_near(hit.distance, 4.88f));
}

static void tools(void) {
    const float middle[3] = {0, 2, 0}, towards[3] = {0, 0, 1};
    float number, matrix[16];
    RaypickCameraInfo info;
    OK(raypick_camera_info(&camera, &info));
    CHECK(is_near(info.position[2], 5) && is_near(info.forward[2], -1) && is_near(info.view[13], -2));
    OK(raypick_camera_projection(&camera, &(RaypickClipSpace){0, 1, true}, matrix));
    CHECK(is_near(matrix[5], -0.5f) && is_near(matrix[10], -0.1f));
    OK(raypick_camera_angle_around_axis(&camera, (const float[]){300, 200}, (const float[]){200, 50}, middle, towards, &number));
    CHECK(is_near(number, 1.5708f));
    RaypickCamera framed = camera;
    OK(raypick_camera_framing(&framed, middle, 1, 20));
    OK(raypick_camera_pixel_size(&framed, middle, &number));
    CHECK(is_near(number, 0.1f));
}

// Counts the triangles, and looks at the one that was hit.
static bool count_triangle(const RaypickTriangle *triangle, void *counter) {
    ++*(size_t *)counter;
    if (triangle->index != hit.triangle) return true;
    float y = 0;
    for (int corner = 0; corner < 3; corner++) y += hit.barycentric[corner] * triangle->corners[corner][1];
    CHECK(is_near(y, 2.5f) && triangle->flags == 0);
    return true;
}

static void triangles(void) {
    uint8_t rgba[4];
    OK(raypick_pick(scene, &at_forearm, NULL, &hit));
    count = 0;
    OK(raypick_scene_triangles(scene, arm, hit.part, count_triangle, &count));
    CHECK(count == 12);
    CHECK(raypick_scene_triangles(scene, arm, 99, count_triangle, NULL) == RAYPICK_ERROR_NOT_FOUND);
    CHECK(raypick_scene_triangles(scene, arm, 0, NULL, NULL) == RAYPICK_ERROR_NULL);
    CHECK(raypick_model_part_color(&model, 99, rgba) == RAYPICK_ERROR_NOT_FOUND);
}

static void fingers(void) {
    CHECK(raypick_touch(scene, &camera, 225, 150, 9, NULL, &hit) == RAYPICK_NOTHING);
    OK(raypick_touch(scene, &camera, 225, 150, 11, NULL, &hit));
    CHECK(hit.node == FOREARM && is_near(hit.offset / 10, 1));
    OK(raypick_touch(scene, &camera, 232, 93, 12, &(RaypickOptions){.flags = RAYPICK_SNAP_VERTEX}, &hit));
    CHECK(hit.node == HAND && is_near(hit.point[0], 0.35f) && is_near(hit.point[1], 3));
    OK(raypick_touch_all(scene, &camera, 200, 105, 8, NULL, hits, 3, &count));
    CHECK(count == 2 && hits[0].node == FOREARM && hits[1].node == HAND);
}

static void regions(void) {
    const float from[2] = {240, 230}, to[2] = {160, 95}, lasso[6] = {190, 150, 210, 150, 200, 160};
    const RaypickOptions crossing = {.flags = RAYPICK_CROSSING};
    RaypickSelected parts[2];
    OK(raypick_select_rectangle(scene, &camera, from, to, NULL, parts, 2, &count));
    CHECK(count == 1 && parts[0].instance == arm && parts[0].node == FOREARM);
    CHECK(raypick_select_rectangle(scene, &camera, from, to, &crossing, parts, 2, &count) == RAYPICK_MORE);
    CHECK(raypick_select_lasso(scene, &camera, lasso, 3, NULL, parts, 2, &count) == RAYPICK_NOTHING);
    OK(raypick_select_lasso(scene, &camera, lasso, 3, &crossing, parts, 2, &count));
    CHECK(count == 1 && parts[0].node == FOREARM);
}

static void foreign_ids(void) {
    enum { SIZE = RAYPICK_SCENE_BYTES(1) };
    MEMORY(memory, SIZE);
    RaypickScene *other;
    RaypickInstance old, new;
    OK(raypick_scene_init(memory, SIZE, 1, &other));
    OK(raypick_scene_insert(other, &model, identity, &old));
    CHECK(raypick_scene_remove(other, arm) == RAYPICK_ERROR_STALE);
    CHECK(raypick_scene_remove(scene, old) == RAYPICK_ERROR_STALE);
    CHECK(raypick_scene_init_small(memory, SIZE, 9, &other) == RAYPICK_ERROR_ARGUMENT);
    OK(raypick_scene_init_small(memory, SIZE, 1, &other));
    OK(raypick_scene_insert(other, &model, identity, &new));
    OK(raypick_pick_any(other, &at_forearm, NULL));
    CHECK(raypick_scene_remove(other, old) == RAYPICK_ERROR_STALE);
    OK(raypick_scene_remove(other, new));
}

static void ids(void) {
    enum { SIZE = RAYPICK_ID_BUFFER_BYTES(4, 2) };
    MEMORY(memory, SIZE);
    const RaypickWindow window = {213, 150, 4, 2};
    const RaypickIdBuffer *buffer;
    RaypickInstance instance;
    uint32_t id;
    OK(raypick_draw_ids(scene, &camera, &window, NULL, memory, SIZE, &buffer));
    const RaypickOptions bad = {.clip_planes = &(RaypickPlane){{0}, {0}}, .clip_plane_count = 1};
    CHECK(raypick_draw_ids(scene, &camera, &window, &bad, memory, SIZE, &buffer) == RAYPICK_ERROR_ARGUMENT);
    OK(raypick_id_buffer_pick(buffer, 214.9f, 151, &hit));
    CHECK(hit.node == FOREARM && is_near(hit.point[0], 0.145f));
    OK(raypick_id_buffer_ids(buffer, 214, 150, &instance, &id));
    CHECK(instance == arm && id == hit.part);
    CHECK(raypick_id_buffer_ids(buffer, 215, 150, &instance, &id) == RAYPICK_NOTHING);
    OK(raypick_scene_set_transform(scene, arm, identity));
    CHECK(raypick_id_buffer_pick(buffer, 214, 151, &hit) == RAYPICK_ERROR_STALE);

    uint8_t rgb[3];
    uint16_t pixel;
    float channels[3];
    OK(raypick_id_to_rgb888(0x10202, rgb));
    CHECK(rgb[0] == 1 && rgb[2] == 3 && raypick_id_from_rgb888(rgb, &id) == RAYPICK_OK && id == 0x10202);
    OK(raypick_id_to_rgb565(30, &pixel));
    CHECK(raypick_id_from_rgb565(pixel, &id) == RAYPICK_OK && id == 30);
    OK(raypick_rgb565_channels(pixel, channels));
    CHECK(channels[0] == 0 && channels[2] == 1);
}

static uint32_t green(RaypickInstance instance, uint32_t part, void *context) {
    return instance == *(RaypickInstance *)context && part == FOREARM ? 0x00ff00 : RAYPICK_NONE;
}

// The forearm ends between the window's second column and its third.
static void pictures(void) {
    const RaypickWindow window = {213, 150, 4, 2};
    uint16_t pixels[8];
    uint32_t depths[8];
    uint8_t bytes[24];
    RaypickShading shading = {.background = 0x0000ff, .flags = RAYPICK_SHADING_FLAT, .colors = green, .context = &arm};
    CHECK(raypick_draw_rgb565(scene, &camera, &window, NULL, &shading, pixels, depths, 7) == RAYPICK_ERROR_SIZE);
    OK(raypick_draw_rgb565(scene, &camera, &window, NULL, &shading, pixels, depths, 8));
    CHECK(pixels[5] == 0x07e0 && pixels[6] == 0x001f);
    shading = (RaypickShading){.highlight_instance = arm, .highlight_part = FOREARM, .highlight_color = 0xc80000};
    OK(raypick_draw_rgb888(scene, &camera, &window, NULL, &shading, bytes, depths, 8));
    CHECK(bytes[3] > 170 && bytes[3] < 177 && bytes[4] == 0 && bytes[6] == 0);
    shading.background = 1 << 24;
    CHECK(raypick_draw_rgb888(scene, &camera, &window, NULL, &shading, bytes, depths, 8) == RAYPICK_ERROR_ARGUMENT);
}

static void clips(void) {
    enum { SIZE = 252 + 4 * (100 + 132) };
    MEMORY(memory, SIZE);
    const uint32_t forearm = FOREARM, missing = 99;
    uint32_t part, clip, clips;
    RaypickClipInfo info;
    size_t size;
    OK(raypick_model_find_part(&model, "hand", &part));
    OK(raypick_model_clip_count(&model, &clips));
    OK(raypick_model_find_clip(&model, "reach", &clip));
    OK(raypick_model_clip(&model, clip, &info));
    CHECK(part == HAND && clips == 1 && info.duration == 1);

    CHECK(raypick_model_sparse_pose_bytes(&model, &missing, 1, &size) == RAYPICK_ERROR_NOT_FOUND);
    OK(raypick_model_sparse_pose_bytes(&model, &forearm, 1, &size));
    CHECK(size == SIZE);
    CHECK(raypick_scene_set_sparse_pose_buffer(scene, arm, &forearm, 1, memory, SIZE - 1) == RAYPICK_ERROR_SIZE);
    OK(raypick_scene_set_sparse_pose_buffer(scene, arm, &forearm, 1, memory, SIZE));
    CHECK(raypick_scene_set_node_visible(scene, arm, BASE, false) == RAYPICK_ERROR_NO_POSE_BUFFER);
    OK(raypick_pick_any(scene, &at_forearm, NULL));
    OK(raypick_scene_apply_clip(scene, arm, clip, 1));
    CHECK(raypick_pick_any(scene, &at_forearm, NULL) == RAYPICK_NOTHING);
    OK(raypick_pick(scene, &(RaypickRay){{-0.8f, 1.8f, 5}, {0, 0, -1}, 0, FLT_MAX}, NULL, &hit));
    CHECK(hit.node == FOREARM);
    OK(raypick_scene_release_pose_buffer(scene, arm));
}

static void fixed_meshes(void) {
    const float origin[3] = {0};
    const uint32_t first = 0;
    RaypickModelInfo info;
    size_t size;
    OK(raypick_model_info(&model, &info));
    OK(raypick_model_dynamic_bytes(&model, &size));
    CHECK(size == info.pose_bytes);
    CHECK(raypick_scene_set_dynamic_buffer(scene, arm, &info, sizeof info) == RAYPICK_ERROR_SIZE);
    CHECK(raypick_scene_set_vertices(scene, arm, 99, origin, 1) == RAYPICK_ERROR_NOT_FOUND);
    CHECK(raypick_scene_move_vertices(scene, arm, 0, &first, origin, 1) == RAYPICK_ERROR_ARGUMENT);
}

// The smallest board has not the RAM to bake.
static void dynamic_meshes(void) {
#if __STDC_HOSTED__
    // The second triangle has no area yet.
    float corners[12] = {-1, 2, 1, 1, 2, 1, 1, 4, 1, 1, 4, 1};
    uint32_t indices[6] = {0, 1, 2, 0, 2, 3};
    RaypickMesh mesh = {.positions = corners, .vertex_count = 4, .indices = indices, .triangle_count = 2};
    const RaypickRay at_second = {{-0.5f, 3.5f, 5}, {0, 0, -1}, 0, FLT_MAX};
    const float opened[3] = {-1, 4, 1}, too_far[3] = {FLT_MAX, 0, 0};
    const uint32_t last = 3, beyond = 4;
    for (uint32_t quick = 0; quick <= RAYPICK_BAKE_QUICK; quick += RAYPICK_BAKE_QUICK) {
        size_t scratch_size, capacity, size;
        mesh.flags = 1u << 30;
        CHECK(raypick_bake_scratch_bytes(&mesh, &scratch_size) == RAYPICK_ERROR_ARGUMENT);
        mesh.flags = RAYPICK_BAKE_DYNAMIC | quick;
        OK(raypick_bake_scratch_bytes(&mesh, &scratch_size));
        MEMORY(scratch, 1 + scratch_size);
        CHECK(raypick_bake(&mesh, NULL, scratch + 1, scratch_size, NULL, 0, &capacity) == RAYPICK_ERROR_SIZE);
        MEMORY(bytes, capacity);
        CHECK(raypick_bake(&mesh, NULL, scratch + 1, scratch_size - 1, bytes, capacity, &size) == RAYPICK_ERROR_SIZE);
        indices[5] = beyond;
        CHECK(raypick_bake(&mesh, NULL, scratch + 1, scratch_size, bytes, capacity, &size) == RAYPICK_ERROR_ARGUMENT);
        indices[5] = last;
        OK(raypick_bake(&mesh, NULL, scratch + 1, scratch_size, bytes, capacity, &size));

        RaypickModel sail;
        OK(raypick_model_open(bytes, size, &sail));
        OK(raypick_scene_replace_model(scene, arm, &sail));
        CHECK(raypick_scene_set_vertices(scene, arm, 0, corners, 4) == RAYPICK_ERROR_NO_POSE_BUFFER);
        OK(raypick_model_dynamic_bytes(&sail, &size));
        MEMORY(buffer, size);
        OK(raypick_scene_set_pose_buffer(scene, arm, buffer, size));
        CHECK(raypick_scene_set_vertices(scene, arm, 0, corners, 4) == RAYPICK_ERROR_SIZE);
        OK(raypick_scene_set_dynamic_buffer(scene, arm, buffer, size));
        CHECK(raypick_scene_set_vertices(scene, arm, 0, corners, 3) == RAYPICK_ERROR_SIZE);
        CHECK(raypick_scene_move_vertices(scene, arm, 0, &beyond, opened, 1) == RAYPICK_ERROR_ARGUMENT);
        CHECK(raypick_scene_move_vertices(scene, arm, 0, &last, too_far, 1) == RAYPICK_ERROR_ARGUMENT);
        CHECK(raypick_pick_any(scene, &at_second, NULL) == RAYPICK_NOTHING);
        OK(raypick_scene_move_vertices(scene, arm, 0, &last, opened, 1));
        OK(raypick_pick(scene, &at_second, NULL, &hit));
        CHECK(hit.instance == arm && hit.triangle == 1 && hit.distance == 4);
        OK(raypick_scene_set_vertices(scene, arm, 0, corners, 4));
        CHECK(raypick_pick_any(scene, &at_second, NULL) == RAYPICK_NOTHING);
    }
#endif
}

static bool tally_triangle(const RaypickTriangle *triangle, void *total) {
    (void)triangle;
    return ++*(size_t *)total > 0;
}

static bool tally_line(const RaypickLine *line, void *total) {
    (void)line;
    return ++*(size_t *)total > 0;
}

// The arm was baked without details.
static void missing_details(void) {
    RaypickDetails details;
    RaypickSnapped snapped;
    RaypickSelected selected[40];
    const uint32_t kinds[2] = {RAYPICK_SNAP_CORNER, RAYPICK_SNAP_VERTEX};
    const RaypickFingertip finger = {.center = {160, 120}, .radius = 400};
    RaypickRegion region = {.points = finger.center, .point_count = 1, .radius = 400, .elements = RAYPICK_ELEMENT_FACE};
    float area;
    OK(raypick_pick(scene, &at_forearm, NULL, &hit));
    CHECK(raypick_scene_details(scene, &hit, &details) == RAYPICK_NOTHING);
    CHECK(raypick_scene_face_area(scene, arm, 0, 0, &area) == RAYPICK_ERROR_NOT_FOUND);
    CHECK(raypick_scene_face_triangles(scene, arm, 0, 0, tally_triangle, &count) == RAYPICK_ERROR_NOT_FOUND);
    CHECK(raypick_scene_face_outline(scene, arm, 0, 0, tally_line, &count) == RAYPICK_ERROR_NOT_FOUND);
    CHECK(raypick_scene_creases(scene, arm, 0, tally_line, &count) == RAYPICK_NOTHING);
    CHECK(raypick_scene_lines(scene, arm, 0, tally_line, &count) == RAYPICK_NOTHING);
    OK(raypick_touch_with(scene, &camera, &finger, NULL, &hit));
    OK(raypick_snap(scene, &camera, &finger, kinds, 2, NULL, &snapped));
    CHECK(snapped.kind == RAYPICK_SNAP_VERTEX && snapped.radius == 0);
    CHECK(raypick_select(scene, &camera, &region, NULL, selected, 40, &count) == RAYPICK_ERROR_UNSUPPORTED);
}

#if __STDC_HOSTED__
// Gives the arm's instance a model of one mesh.
static void show(const RaypickMesh *mesh, const RaypickAttributes *attributes) {
    size_t scratch_size, size;
    OK(raypick_bake_scratch_bytes(mesh, &scratch_size));
    MEMORY(scratch, scratch_size);
    MEMORY(bytes, 4096);
    OK(raypick_bake(mesh, attributes, scratch, scratch_size, bytes, 4096, &size));
    OK(raypick_model_open(bytes, size, &model));
    OK(raypick_scene_replace_model(scene, arm, &model));
}
#endif

static void details_and_lines(void) {
#if __STDC_HOSTED__
    const float corners[12] = {-1, 2, 1, 1, 2, 1, 1, 3, 1, -1, 3, 1}, uvs[8] = {0, 0, 1, 0, 1, 1, 0, 1};
    const uint32_t indices[6] = {0, 1, 2, 0, 2, 3}, kinds[2] = {RAYPICK_SNAP_CENTER, RAYPICK_SNAP_MIDPOINT};
    RaypickMesh mesh = {.positions = corners, .vertex_count = 4, .indices = indices, .triangle_count = 2,
                         .flags = RAYPICK_BAKE_DETAILS};
    const RaypickAttributes attributes = {.name = "sign", .uvs = uvs};
    RaypickDetails details;
    RaypickPartInfo part;
    float area;
    show(&mesh, &attributes);
    OK(raypick_pick(scene, &at_forearm, NULL, &hit));
    OK(raypick_scene_details(scene, &hit, &details));
    CHECK(details.mesh_name_length == 4 && details.mesh_name[0] == 's' && details.material_length == 0);
    CHECK(details.flags == RAYPICK_HAS_UV && is_near(details.uv[0], 0.525f) && is_near(details.uv[1], 0.5f));
    CHECK(details.vertices[2] == 2 && details.corners[2][1] == 3 && details.joint == RAYPICK_NONE);
    OK(raypick_scene_face_area(scene, arm, 0, details.face, &area));
    count = 0;
    OK(raypick_scene_face_triangles(scene, arm, 0, details.face, tally_triangle, &count));
    OK(raypick_scene_face_outline(scene, arm, 0, details.face, tally_line, &count));
    OK(raypick_scene_creases(scene, arm, 0, tally_line, &count));
    CHECK(is_near(area, 2) && count == 2 + 4 + 4);

    RaypickFingertip finger = {.radius = 6};
    RaypickSnapped snapped;
    RaypickSelected selected[4];
    OK(raypick_camera_cursor_at(&camera, (const float[]){0.02f, 2.02f, 1}, finger.center));
    OK(raypick_snap(scene, &camera, &finger, kinds, 2, NULL, &snapped));
    CHECK(snapped.kind == RAYPICK_SNAP_MIDPOINT && is_near(snapped.hit.point[0], 0) && snapped.edge[1] == 1);
    CHECK(raypick_snap(scene, &camera, &finger, &(uint32_t){6}, 1, NULL, &snapped) == RAYPICK_ERROR_ARGUMENT);

    RaypickRegion brush = {.points = finger.center, .point_count = 1, .radius = 400, .elements = RAYPICK_ELEMENT_VERTEX};
    MEMORY(pixels, RAYPICK_ID_BUFFER_BYTES(400, 400));
    OK(raypick_draw_ids(scene, &camera, &(RaypickWindow){0, 0, 400, 400}, NULL, pixels, RAYPICK_ID_BUFFER_BYTES(400, 400), &brush.visible));
    float positions[4][3];
    brush.positions = positions[0];
    OK(raypick_select(scene, &camera, &brush, NULL, selected, 4, &count));
    CHECK(is_near(positions[3][0], corners[3 * selected[3].element]) && is_near(positions[3][1], corners[3 * selected[3].element + 1]));
    CHECK(count == 4 && selected[0].element + selected[1].element + selected[2].element + selected[3].element == 6);

    mesh = (RaypickMesh){.positions = corners, .vertex_count = 4, .indices = indices, .triangle_count = 1,
                         .flags = RAYPICK_BAKE_LINES};
    show(&mesh, NULL);
    OK(raypick_touch_with(scene, &camera, &finger, NULL, &hit));
    CHECK(is_near(hit.point[1], 2) && hit.offset > 0);
    mesh = (RaypickMesh){.positions = corners, .vertex_count = 4, .flags = RAYPICK_BAKE_POINTS};
    show(&mesh, NULL);
    OK(raypick_model_part(&model, 0, &part));
    count = 0;
    OK(raypick_scene_lines(scene, arm, 0, tally_line, &count));
    CHECK(count == 4 && part.point_count == 4 && part.triangle_count == 0 && part.face_count == RAYPICK_NONE);
    CHECK(raypick_touch_with(scene, &camera, &finger, NULL, &hit) == RAYPICK_NOTHING);
    finger.point_size = 400;
    OK(raypick_touch_with(scene, &camera, &finger, NULL, &hit));
#endif
}

int main(void) {
    // Each leaves things for those after it.
    void (*const steps[])(void) = {
        models, cameras, scenes, poses, rays, beyond_rays, shapes, tools, triangles, fingers, regions,
        missing_details, foreign_ids, ids, pictures, clips, fixed_meshes, dynamic_meshes, details_and_lines,
    };
    for (size_t step = 0; step < sizeof steps / sizeof *steps; step++) steps[step]();
    print(failures ? "failed\n" : "passed\n");
    return failures != 0;
}
