// The code to open a model, make a camera and a scene, and pick, and nothing else: no start-up, no
// printing and no model. It is linked to be sized, and never runs.
#include <raypick.h>

#define TRY(call)                                \
    do {                                         \
        RaypickStatus status = (call);           \
        if (status != RAYPICK_OK) return status; \
    } while (0)

struct Input {
    const void *bytes;
    size_t size;
    float place[16], view[16], fov_y, z_near, z_far, x, y;
    RaypickViewport viewport;
};

RaypickStatus footprint(const struct Input *in, RaypickHit *hit) {
    static uint8_t memory[RAYPICK_SCENE_BYTES(4)];
    RaypickModel model;
    RaypickCamera camera;
    RaypickScene *scene;
    RaypickInstance instance;
    RaypickRay ray;
    TRY(raypick_model_open(in->bytes, in->size, &model));
    TRY(raypick_camera_perspective(&in->viewport, in->view, in->fov_y, in->z_near, in->z_far, &camera));
    TRY(raypick_scene_init_small(memory, sizeof memory, 4, &scene));
    TRY(raypick_scene_insert(scene, &model, in->place, &instance));
    TRY(raypick_camera_ray(&camera, in->x, in->y, &ray));
    return raypick_pick(scene, &ray, NULL, hit);
}
