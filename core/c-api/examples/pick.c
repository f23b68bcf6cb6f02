// Prints what is at a pixel of a 640 by 480 view of a baked model.
//
//   pick MODEL.rpk X Y
#include <raypick.h>
#include <stdio.h>
#include <stdlib.h>

static RaypickStatus check(RaypickStatus status) {
    if (status < 0) {
        fprintf(stderr, "pick: %s\n", raypick_status_text(status));
        exit(1);
    }
    return status;
}

static void *read_file(const char *path, size_t *size) {
    FILE *file = fopen(path, "rb");
    long length = file && fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    void *bytes = length >= 0 ? malloc((size_t)length + 1) : NULL;
    if (!bytes) {
        perror(path);
        exit(1);
    }
    rewind(file);
    *size = fread(bytes, 1, (size_t)length, file);
    fclose(file);
    return bytes;
}

// Looks along -z at the middle of the model, from far enough away to see all of it.
static RaypickCamera frame(const RaypickModel *model) {
    RaypickModelInfo info;
    check(raypick_model_info(model, &info));
    float target[3], span = 0, view[16];
    for (int axis = 0; axis < 3; axis++) {
        target[axis] = (info.bounds_min[axis] + info.bounds_max[axis]) / 2;
        span += info.bounds_max[axis] - info.bounds_min[axis];
    }
    const float eye[3] = {target[0], target[1], target[2] + span}, up[3] = {0, 1, 0};
    const RaypickViewport viewport = {0, 0, 640, 480};
    RaypickCamera camera;
    check(raypick_look_at(eye, target, up, view));
    check(raypick_camera_perspective(&viewport, view, 1, span / 100, 2 * span, &camera));
    return camera;
}

int main(int argc, char **argv) {
    if (argc != 4) {
        fprintf(stderr, "usage: pick MODEL.rpk X Y\n");
        return 2;
    }
    size_t size;
    void *bytes = read_file(argv[1], &size);
    RaypickModel model;
    check(raypick_model_open(bytes, size, &model));

    const RaypickCamera camera = frame(&model);
    const float identity[16] = RAYPICK_IDENTITY;
    RaypickRay ray;
    RaypickHit hit;
    check(raypick_camera_ray(&camera, strtof(argv[2], NULL), strtof(argv[3], NULL), &ray));
    if (check(raypick_pick_model(&model, identity, &ray, NULL, &hit)) == RAYPICK_OK) {
        RaypickNodeInfo node;
        check(raypick_model_node(&model, hit.node, &node));
        printf("%.*s at z = %.2f\n", (int)node.name_length, node.name, hit.point[2]);
    } else {
        printf("nothing\n");
    }
    free(bytes);
    return 0;
}
