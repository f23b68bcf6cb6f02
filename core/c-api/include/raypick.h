/* raypick: what is under this cursor or finger? Generated from core/c-api/src; do not edit.
 *
 * - Functions return a RaypickStatus, which is negative for an error. Results are written only
 *   when there are some. No function allocates or aborts. The library's only state of its own is
 *   one word, which tells scenes apart.
 * - No pointer may be null, except `options` and an array of length zero. Results may not overlap
 *   arguments.
 * - A matrix is 16 floats with the translation in elements 12, 13 and 14, as in OpenGL, glTF,
 *   Direct3D and XNA. Angles are in radians, and distances in world units.
 * - The screen's origin is at the top left, y runs down, and pixel centres are at +0.5.
 * - Any number of threads may query a scene at once, while none changes it.
 * - Later releases only add to this file. Sizes and numbers stay; `reserved` fields gain meanings.
 */

#ifndef RAYPICK_H
#define RAYPICK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// An initialiser for the matrix that changes nothing.
#define RAYPICK_IDENTITY {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}

// The memory for a scene of up to `capacity` instances.
#define RAYPICK_SCENE_BYTES(capacity) \
  (RAYPICK_SCENE_BASE_BYTES + RAYPICK_INSTANCE_BYTES * (size_t)(capacity))

// The memory for an ID buffer of `width` by `height` pixels.
#define RAYPICK_ID_BUFFER_BYTES(width, height) \
  (RAYPICK_ID_BUFFER_BASE_BYTES + RAYPICK_ID_PIXEL_BYTES * (size_t)(width) * (size_t)(height))

// `size` is its radius.
#define RAYPICK_SHAPE_SPHERE 1

// A box along the axes. `size` is half of each side.
#define RAYPICK_SHAPE_CUBOID 2

// Along y. `size` is the distance from its middle to the centre of each end, and then its radius.
#define RAYPICK_SHAPE_CAPSULE 3

// No node, or no triangle.
#define RAYPICK_NONE 4294967295

// Lets each instance set or move the mesh's vertices. None are welded, and triangles with no area
// are kept for when they get one.
#define RAYPICK_BAKE_DYNAMIC 1

// Bakes several times as quickly, for triangles that change as the program runs. Queries take a
// little longer.
#define RAYPICK_BAKE_QUICK 2

// Keeps what `raypick_scene_details` gives, and finds the faces and the creases.
#define RAYPICK_BAKE_DETAILS 4

// The mesh is of lines: `triangle_count` counts those, and each has two indices.
#define RAYPICK_BAKE_LINES 8

// The same for points, with one index each. If `indices` is null, every vertex is one.
#define RAYPICK_BAKE_POINTS 16

// For `RAYPICK_SCENE_BYTES`.
#define RAYPICK_SCENE_BASE_BYTES 512

// For `RAYPICK_SCENE_BYTES`.
#define RAYPICK_INSTANCE_BYTES 384

// The most instances that `raypick_scene_init_small` takes.
#define RAYPICK_SMALL_SCENE_CAPACITY 8

// Sets transforms relative to the parent: 16 floats for `node`, and 16 for each node after it.
#define RAYPICK_POSE_LOCAL 1

// The same with transforms into model space, as many animation systems give them. Such a node
// stops following its parent until it is next given a local transform.
#define RAYPICK_POSE_IN_MODEL 2

// Sets all the morph weights of `node`. They may be negative, or above one.
#define RAYPICK_POSE_MORPH_WEIGHTS 3

// Puts every node back at rest. It takes no values.
#define RAYPICK_POSE_RESET 4

// In a triangle's `flags`: its part is a mirror image, so the corners run clockwise around its
// front. A skin counts as a mirror if most of the joints that move the part are.
#define RAYPICK_TRIANGLE_MIRRORED 1

// In a hit's `flags`: the surface is seen from the side that its normal points away from.
#define RAYPICK_HIT_BACK 1

// Ignores triangles that are seen from the back.
#define RAYPICK_CULL_BACK 1

// For rays: stops at the bounding spheres, with at most one hit for each part.
#define RAYPICK_SPHERES 2

// For `raypick_touch`: prefers a visible vertex within the radius, even to a direct hit.
#define RAYPICK_SNAP_VERTEX 4

// For `raypick_touch`: the same for an edge. With both, a vertex comes first.
#define RAYPICK_SNAP_EDGE 8

// For rectangles and lassos: also selects the parts that are only partly inside.
#define RAYPICK_CROSSING 16

// In the `flags` of details: `uv` has a meaning.
#define RAYPICK_HAS_UV 1

// The same for `smooth_normal`.
#define RAYPICK_HAS_SMOOTH_NORMAL 2

// A kind for `raypick_snap`, beside `RAYPICK_SNAP_VERTEX` and `RAYPICK_SNAP_EDGE`: a point of a sharp
// edge. This and the next three need a model that was baked with its details, and are no option's flags.
#define RAYPICK_SNAP_CREASE 32

// Where creases meet, end or turn sharply.
#define RAYPICK_SNAP_CORNER 64

// The middle of a chain of creases between corners.
#define RAYPICK_SNAP_MIDPOINT 128

// The centre of a chain that is a circle or an arc.
#define RAYPICK_SNAP_CENTER 256

// All of space, around a centre.
#define RAYPICK_VOLUME_AROUND 0

// All that is within a radius of the centre.
#define RAYPICK_VOLUME_SPHERE 1

// All that is in a box along the world's axes.
#define RAYPICK_VOLUME_CUBOID 2

// `points` has three corners.
#define RAYPICK_PRIMITIVE_TRIANGLE 0

// Of a part that was baked without its triangles. `points` has its centre.
#define RAYPICK_PRIMITIVE_SPHERE 1

// `points` has its two ends.
#define RAYPICK_PRIMITIVE_LINE 2

// `points` has the one.
#define RAYPICK_PRIMITIVE_POINT 3

// `points` has the columns of its transform: its x, y and z axes, and its middle.
#define RAYPICK_PRIMITIVE_SHAPE 4

// For `RAYPICK_ID_BUFFER_BYTES`.
#define RAYPICK_ID_BUFFER_BASE_BYTES 512

// For `RAYPICK_ID_BUFFER_BYTES`.
#define RAYPICK_ID_PIXEL_BYTES 20

// What a region selects: whole parts.
#define RAYPICK_ELEMENT_PART 0

// Triangles, lines and points.
#define RAYPICK_ELEMENT_TRIANGLE 1

// Vertices. A part that was baked without its details gives `RAYPICK_ERROR_UNSUPPORTED`.
#define RAYPICK_ELEMENT_VERTEX 2

// Faces, likewise.
#define RAYPICK_ELEMENT_FACE 3

// In a shading's `flags`: leaves the light out, so that all of a part has just its colour.
#define RAYPICK_SHADING_FLAT 1

// What is seen at each pixel of a window, so that one drawing serves many cursors.
typedef struct RaypickIdBuffer RaypickIdBuffer;

// Instances of models, to pick among. After any change, the next query is right.
typedef struct RaypickScene RaypickScene;

// `RAYPICK_OK`, `RAYPICK_NOTHING`, `RAYPICK_MORE`, or a negative `RAYPICK_ERROR_`. Later releases
// may add errors.
typedef int32_t RaypickStatus;

// A baked model, read in place. It may be copied, and needs no closing.
typedef struct RaypickModel {
  size_t opaque[8];
} RaypickModel;

// Facts about a model.
typedef struct RaypickModelInfo {
  // Nodes are numbered from zero. In glTF, the numbers are the file's own.
  uint32_t node_count;
  // A part is a mesh placed by a node. Parts are numbered from zero too.
  uint32_t part_count;
  // The size of a pose buffer. For a given file it is the same on every target and release.
  size_t pose_bytes;
  // The low corner of a box around the model at rest.
  float bounds_min[3];
  // Its high corner.
  float bounds_max[3];
  uint32_t reserved[8];
} RaypickModelInfo;

// Facts about a node.
typedef struct RaypickNodeInfo {
  // UTF-8 in the model's bytes, with no zero at its end: print it with `%.*s`.
  const char *name;
  // In bytes.
  size_t name_length;
  // The node that it moves with, or `RAYPICK_NONE`.
  uint32_t parent;
  // How many morph weights it has.
  uint32_t morph_weight_count;
  // Its transform relative to its parent, at rest.
  float local_transform[16];
  uint32_t reserved[8];
} RaypickNodeInfo;

// Facts about a part.
typedef struct RaypickPartInfo {
  // The node that places it.
  uint32_t node;
  // Which of that node's meshes it is.
  uint32_t primitive;
  // The number of triangles in its source.
  uint32_t triangle_count;
  // The number of its lines.
  uint32_t line_count;
  // The number of its points.
  uint32_t point_count;
  // The number of its faces, or `RAYPICK_NONE` unless it was baked with its details.
  uint32_t face_count;
  uint32_t reserved[10];
} RaypickPartInfo;

// Where a model's origin is in its source's coordinates.
typedef struct RaypickOrigin {
  // Add it to a point of model space. It is zero unless the model was baked with `--recenter`.
  double point[3];
} RaypickOrigin;

// A solid around the origin of its node, which is exact under any transform.
typedef struct RaypickShape {
  // A `RAYPICK_SHAPE_` constant, or zero for none.
  uint32_t kind;
  // As many numbers as its kind has.
  float size[3];
} RaypickShape;

// One list of triangles to bake. Start from `{0}`.
typedef struct RaypickMesh {
  // Three floats for each vertex.
  const float *positions;
  // How many vertices there are.
  size_t vertex_count;
  // Three vertex indices for each triangle.
  const uint32_t *indices;
  // How many triangles there are.
  size_t triangle_count;
  // `RAYPICK_BAKE_` constants.
  uint32_t flags;
  // A simple shape to bake in place of triangles, of which there must then be none.
  struct RaypickShape shape;
  // Must be zero.
  uint32_t reserved[11];
} RaypickMesh;

// What `RAYPICK_BAKE_DETAILS` keeps of a mesh besides. Start from `{0}`: any pointer may be null.
typedef struct RaypickAttributes {
  // Its name, in UTF-8.
  const char *name;
  // That of its material.
  const char *material;
  // Two floats for each vertex.
  const float *uvs;
  // Three floats for each vertex.
  const float *normals;
  // For each triangle, the index of the polygon that it was cut from.
  const uint32_t *polygons;
  // For each vertex, its index in the source.
  const uint32_t *source_vertices;
  // An edge is a crease if its triangles meet at more than this. Zero stands for 30 degrees.
  float crease_angle;
  // Must be zero.
  uint32_t reserved[15];
} RaypickAttributes;

// The rectangle of the screen that a camera draws, in pixels.
typedef struct RaypickViewport {
  // Its left edge.
  float x;
  // Its top edge.
  float y;
  // Above zero.
  float width;
  // Above zero.
  float height;
} RaypickViewport;

// Turns cursor positions into rays. It may be copied.
typedef struct RaypickCamera {
  uint32_t opaque[80];
} RaypickCamera;

// What a projection matrix maps to. OpenGL is `{-1, 1, false}`; Direct3D, Metal and WebGPU are
// `{0, 1, false}`; Vulkan is `{0, 1, true}`. For reversed z, swap the depths.
typedef struct RaypickClipSpace {
  // The depth of the near plane.
  float near_depth;
  // The depth of the far plane.
  float far_depth;
  // Whether y runs down the screen.
  bool y_down;
} RaypickClipSpace;

// A ray, and the range of distances along it that count.
typedef struct RaypickRay {
  // Where distances are measured from.
  float origin[3];
  // Of any length but zero. Distances are in world units, whatever that is.
  float direction[3];
  // The least distance.
  float start;
  // The greatest distance, which must be above `start`. `FLT_MAX` or infinity for no limit.
  float end;
} RaypickRay;

// A plane. Used for clipping, it keeps the side that its normal points to.
typedef struct RaypickPlane {
  // Of any length but zero.
  float normal[3];
  // Any point of the plane.
  float point[3];
} RaypickPlane;

// Where a camera is, and which way it faces.
typedef struct RaypickCameraInfo {
  // The origin of its view space: its eye.
  float position[3];
  // The unit vector of the world that points right on the screen.
  float right[3];
  // The one that points up.
  float up[3];
  // The one that points away from the viewer.
  float forward[3];
  // From the world to view space.
  float view[16];
  uint32_t reserved[4];
} RaypickCameraInfo;

// Names an instance of one scene, and goes stale when that is removed or the scene is initialised
// again. Other scenes refuse it too, but for a chance of about one in 2^31. It is never zero.
// Its low 32 bits are below the scene's capacity and unique in the scene, to index your own tables
// with.
typedef uint64_t RaypickInstance;

// One change to a pose.
typedef struct RaypickPoseChange {
  // A `RAYPICK_POSE_` constant.
  uint32_t kind;
  // The node to change.
  uint32_t node;
  // Matrices or weights.
  const float *values;
  // The number of floats.
  size_t value_count;
} RaypickPoseChange;

// Facts about an animation clip.
typedef struct RaypickClipInfo {
  // UTF-8 in the model's bytes, with no zero at its end: print it with `%.*s`.
  const char *name;
  // In bytes.
  size_t name_length;
  // The time of its last keyframe, in seconds.
  float duration;
  uint32_t reserved[7];
} RaypickClipInfo;

// A triangle of a part.
typedef struct RaypickTriangle {
  // In the world, and in the source's order.
  float corners[3][3];
  // Its index in the source mesh, as in a hit.
  uint32_t index;
  // `RAYPICK_TRIANGLE_` bits. Later releases may set others.
  uint32_t flags;
  uint32_t reserved[5];
} RaypickTriangle;

// Takes a triangle, which lasts until it returns, and says whether to go on. It must return, and
// must not change the scene.
typedef bool (*RaypickTriangleVisitor)(const struct RaypickTriangle *triangle, void *context);

// A line, a point or an edge.
typedef struct RaypickLine {
  // In the world. A point has itself at both.
  float ends[2][3];
  // Its index in the source mesh, as in a hit, or `RAYPICK_NONE` for an edge.
  uint32_t index;
  uint32_t reserved[5];
} RaypickLine;

// As `RaypickTriangleVisitor`.
typedef bool (*RaypickLineVisitor)(const struct RaypickLine *line, void *context);

// A point that was picked.
typedef struct RaypickHit {
  // Zero for a model that is picked without a scene.
  RaypickInstance instance;
  // The part of its model.
  uint32_t part;
  // The node that places that part.
  uint32_t node;
  // Which of the node's meshes it is.
  uint32_t primitive;
  // The index of the triangle in its source mesh, or that of the line or the point.
  // `RAYPICK_NONE` for a sphere, a shape or a cap.
  uint32_t triangle;
  // From the ray's origin. A camera's rays start on its near plane.
  float distance;
  // In the world.
  float point[3];
  // The unit normal of the triangle's front, or of the sphere's outside, in the world.
  float normal[3];
  // The weights of the triangle's corners. On an edge one is zero, and on a vertex two are.
  float barycentric[3];
  // From the cursor to the point, in screen pixels. Zero except for a touch.
  float offset;
  // `RAYPICK_HIT_` bits. Later releases may set others.
  uint32_t flags;
  uint32_t reserved[6];
} RaypickHit;

// Says whether a candidate counts. It sees them in no particular order, and may see some that do
// not win. It must return, and must not change the scene or touch the query's other arguments.
typedef bool (*RaypickFilter)(const struct RaypickHit *candidate, void *context);

// Rules for any query. Start from `{0}`: that, like a null pointer, counts everything.
typedef struct RaypickOptions {
  // `RAYPICK_CULL_BACK` and the like. Those for other kinds of query are ignored.
  uint32_t flags;
  // Layers not to look at. To look only at some, give the complement of their bits.
  uint32_t skip_layers;
  // What is behind any of these is ignored, as in a section view.
  const struct RaypickPlane *clip_planes;
  // How many there are, up to 4,096. A query takes up to 96 bytes of stack for each.
  size_t clip_plane_count;
  // For alpha cut-outs, or to skip parts. May be null.
  RaypickFilter filter;
  // Passed to the filter.
  void *context;
  // Must be zero.
  size_t reserved[6];
} RaypickOptions;

// More about a hit.
typedef struct RaypickDetails {
  // UTF-8 in the model's bytes, with no zero at its end: print it with `%.*s`.
  const char *mesh_name;
  // In bytes. Zero if the mesh has no name.
  size_t mesh_name_length;
  // The name of its material, likewise.
  const char *material;
  // In bytes.
  size_t material_length;
  // In the world, and in the source's order.
  float corners[3][3];
  // The source's indices of the vertices at those corners.
  uint32_t vertices[3];
  // The index of the polygon that the triangle was cut from.
  uint32_t polygon;
  // The face that it is in, or `RAYPICK_NONE` for a line or a point.
  uint32_t face;
  // The node of the joint that has most weight at the point, or `RAYPICK_NONE`.
  uint32_t joint;
  // The texture coordinates at the point.
  float uv[2];
  // The vertices' normals interpolated at the point: of unit length, in the world, and posed.
  float smooth_normal[3];
  // `RAYPICK_HAS_` bits. Later releases may set others.
  uint32_t flags;
  uint32_t reserved[11];
} RaypickDetails;

// A disc on the screen. Start from `{0}`.
typedef struct RaypickFingertip {
  // The cursor.
  float center[2];
  // In screen pixels.
  float radius;
  // Points are discs of so many pixels across. Of those that cover the centre, the front one wins.
  float point_size;
  // What is on one of these, and has a visible edge within the radius, wins over anything else.
  uint32_t preferred_layers;
  // Must be zero.
  uint32_t reserved[7];
} RaypickFingertip;

// What a finger has snapped to.
typedef struct RaypickSnapped {
  // The point. For a centre, the triangle is one at its circle.
  struct RaypickHit hit;
  // A `RAYPICK_SNAP_` constant.
  uint32_t kind;
  // The corners of the triangle, from 0 to 2, between which the edge runs. A vertex has the same
  // one twice.
  uint32_t edge[2];
  // That of the circle of a centre, or of the circle that a crease or a midpoint is on. Zero if
  // there is none.
  float radius;
  // The circle's centre, in the world.
  float center[3];
  // The unit normal of its plane.
  float axis[3];
  uint32_t reserved[6];
} RaypickSnapped;

// A piece of the world. A hit's distance is from its centre, and its side is the one that is on.
typedef struct RaypickVolume {
  // A `RAYPICK_VOLUME_` constant.
  uint32_t kind;
  // Its middle.
  float center[3];
  // Of a sphere.
  float radius;
  // Half of each side of a box.
  float half_size[3];
} RaypickVolume;

// What a query that reports many things does next. Any other value stops it too.
typedef uint32_t RaypickFlow;

// Is given a hit. It has the duties of a `RaypickFilter`.
typedef RaypickFlow (*RaypickFound)(const struct RaypickHit *hit, void *context);

// The least piece of a part, in the world.
typedef struct RaypickPrimitive {
  // The instance.
  RaypickInstance instance;
  // The part of its model.
  uint32_t part;
  // A `RAYPICK_PRIMITIVE_` constant. Later releases may add others.
  uint32_t kind;
  // In its source mesh, or `RAYPICK_NONE`.
  uint32_t index;
  // As many as its kind has.
  float points[4][3];
  // For a shape or a sphere.
  struct RaypickShape shape;
  uint32_t reserved[3];
} RaypickPrimitive;

// A query of your own. Its functions have the duties of a `RaypickFilter`.
typedef struct RaypickVisitor {
  // Says whether anything in a box of the world may be of interest, given its lowest and highest
  // corners. Which boxes there are, and their order, may change in any release.
  bool (*enter)(const float *low, const float *high, void *context);
  // Is shown each primitive that is only in boxes which were entered, once, and maybe others.
  RaypickFlow (*visit)(const struct RaypickPrimitive *primitive, void *context);
  // Passed to both.
  void *context;
} RaypickVisitor;

// A rectangle of whole pixels of the screen.
typedef struct RaypickWindow {
  // Its first column.
  uint32_t x;
  // Its first row.
  uint32_t y;
  // The number of columns.
  uint32_t width;
  // The number of rows.
  uint32_t height;
} RaypickWindow;

// A part that was selected, or an element of one.
typedef struct RaypickSelected {
  // The instance.
  RaypickInstance instance;
  // The part of its model.
  uint32_t part;
  // The node that places that part.
  uint32_t node;
  // Which of the node's meshes it is.
  uint32_t primitive;
  // The index of the triangle, the vertex or the face. Zero for a whole part.
  uint32_t element;
  uint32_t reserved[2];
} RaypickSelected;

// A shape on the screen, and what it selects. Start from `{0}`.
typedef struct RaypickRegion {
  // An x and a y for each cursor position.
  const float *points;
  // One for the centre of a circle, two for opposite corners of a rectangle, or more for a lasso.
  size_t point_count;
  // Unless it is null, only what can be seen counts, even triangles that are smaller than a pixel.
  // It must cover the region, and have been drawn from the same scene, camera and options.
  const struct RaypickIdBuffer *visible;
  // Unless it is null, it has room for three floats for each that is selected, and is given where
  // each vertex is in the world.
  float *positions;
  // That of a circle, in screen pixels.
  float radius;
  // `RAYPICK_ELEMENT_PART` or one of the three after it.
  uint32_t elements;
  // Must be zero.
  uint32_t reserved[8];
} RaypickRegion;

// Gives the colour of a part, or `RAYPICK_NONE` to leave it its own. It must return, and must not
// change the scene or touch the drawing's other arguments.
typedef uint32_t (*RaypickColors)(RaypickInstance instance, uint32_t part, void *context);

// What colour things are drawn in. Each colour is sRGB, as 0xRRGGBB. Start from `{0}`: each part in
// its own colour or else in grey, on black, and lit from over the camera's left shoulder.
typedef struct RaypickShading {
  // The instance that has a highlighted part, or zero.
  RaypickInstance highlight_instance;
  // That part.
  uint32_t highlight_part;
  // Its colour.
  uint32_t highlight_color;
  // The colour where nothing is seen.
  uint32_t background;
  // `RAYPICK_SHADING_FLAT`, or zero.
  uint32_t flags;
  // For the parts that are not highlighted. May be null.
  RaypickColors colors;
  // Passed to it.
  void *context;
  // Must be zero.
  size_t reserved[6];
} RaypickShading;

// Done, or found.
#define RAYPICK_OK 0

// The question was sound, and nothing answers it: a miss.
#define RAYPICK_NOTHING 1

// The array is full, and there were more results.
#define RAYPICK_MORE 2

// A pointer is null.
#define RAYPICK_ERROR_NULL -1

// A number is NaN, infinite or outside what it can mean, or a `reserved` field is not zero.
#define RAYPICK_ERROR_ARGUMENT -2

// Some memory is too short, or an array has the wrong length.
#define RAYPICK_ERROR_SIZE -3

// The model, camera, scene or ID buffer has not been set up.
#define RAYPICK_ERROR_UNINITIALIZED -4

// The bytes do not begin as a baked model does.
#define RAYPICK_ERROR_NOT_BAKED -5

// The baked model is cut short or changed.
#define RAYPICK_ERROR_DAMAGED -6

// The model or the query needs a later release, or a feature that this build leaves out.
#define RAYPICK_ERROR_UNSUPPORTED -7

// A camera's matrix has no inverse.
#define RAYPICK_ERROR_SINGULAR -8

// The model has no such node or part.
#define RAYPICK_ERROR_NOT_FOUND -9

// The scene has no room for another instance.
#define RAYPICK_ERROR_FULL -10

// The instance is not in the scene, or the scene has changed since the ID buffer was drawn.
#define RAYPICK_ERROR_STALE -11

// The instance cannot be posed, or its parts changed, until it has a pose buffer that holds them.
#define RAYPICK_ERROR_NO_POSE_BUFFER -12

// It goes on.
#define RAYPICK_FLOW_CONTINUE 0

// It leaves out the rest of this part.
#define RAYPICK_FLOW_SKIP_PART 1

// It ends.
#define RAYPICK_FLOW_STOP 2

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// A few words of English for any status. The text lasts for ever.
const char *raypick_status_text(RaypickStatus status);

// Checks the bytes of an `.rpk` file, in time linear in their size. They need no alignment, and
// must stay as they are while the model, or a scene that holds it, is in use.
RaypickStatus raypick_model_open(const void *bytes, size_t size, struct RaypickModel *model);

// Describes a model.
RaypickStatus raypick_model_info(const struct RaypickModel *model, struct RaypickModelInfo *info);

// Finds the first node with a name, or gives `RAYPICK_ERROR_NOT_FOUND`. A bone and a mesh often
// share one, and this may be either: for what is picked, use `raypick_model_find_part`.
RaypickStatus raypick_model_find_node(const struct RaypickModel *model,
                                      const char *name,
                                      uint32_t *node);

// Finds the first part whose node has a name, or gives `RAYPICK_ERROR_NOT_FOUND`. A node with
// several primitives has a part for each, and their numbers follow this one's.
RaypickStatus raypick_model_find_part(const struct RaypickModel *model,
                                      const char *name,
                                      uint32_t *part);

// Describes a node.
RaypickStatus raypick_model_node(const struct RaypickModel *model,
                                 uint32_t node,
                                 struct RaypickNodeInfo *info);

// Describes a part.
RaypickStatus raypick_model_part(const struct RaypickModel *model,
                                 uint32_t part,
                                 struct RaypickPartInfo *info);

// Finds where a model's origin is in its source's coordinates.
RaypickStatus raypick_model_origin(const struct RaypickModel *model, struct RaypickOrigin *origin);

// Says whether a part is meant to be seen from both sides. To cull as a renderer does, use a filter
// that accepts such parts and any front side, in place of `RAYPICK_CULL_BACK`.
RaypickStatus raypick_model_part_is_double_sided(const struct RaypickModel *model,
                                                 uint32_t part,
                                                 bool *double_sided);

// Gives false for a node that its source marks as invisible. Queries find it all the same.
RaypickStatus raypick_model_node_is_visible_in_source(const struct RaypickModel *model,
                                                      uint32_t node,
                                                      bool *visible);

// The scratch memory that `raypick_bake` needs for a mesh. It depends only on the counts and flags.
RaypickStatus raypick_bake_scratch_bytes(const struct RaypickMesh *mesh, size_t *size);

// Bakes a model of one part, in the fast layout, for `raypick_model_open`. Neither buffer needs
// alignment. `size` is set to the model's length, or if `capacity` is too small, to one that is
// enough: that gives `RAYPICK_ERROR_SIZE`, and `bytes` stay as they were. `attributes` are for a mesh
// that has `RAYPICK_BAKE_DETAILS`, and may be null.
RaypickStatus raypick_bake(const struct RaypickMesh *mesh,
                           const struct RaypickAttributes *attributes,
                           void *scratch,
                           size_t scratch_size,
                           void *bytes,
                           size_t capacity,
                           size_t *size);

// The right-handed view matrix of a camera at `eye`. Looking along `up` works.
RaypickStatus raypick_look_at(const float eye[3],
                              const float target[3],
                              const float up[3],
                              float view[16]);

// A right-handed perspective camera that looks down -z. `fov_y` is the vertical field of view;
// `z_far` may be infinite.
RaypickStatus raypick_camera_perspective(const struct RaypickViewport *viewport,
                                         const float view[16],
                                         float fov_y,
                                         float z_near,
                                         float z_far,
                                         struct RaypickCamera *camera);

// A right-handed orthographic camera that looks down -z, and sees `height` world units from top to
// bottom. `z_near` may be negative.
RaypickStatus raypick_camera_orthographic(const struct RaypickViewport *viewport,
                                          const float view[16],
                                          float height,
                                          float z_near,
                                          float z_far,
                                          struct RaypickCamera *camera);

// The camera that a renderer's own matrices describe, of either handedness. A transposed matrix
// gives `RAYPICK_ERROR_ARGUMENT`.
RaypickStatus raypick_camera_from_matrices(const struct RaypickViewport *viewport,
                                           const float view[16],
                                           const float projection[16],
                                           const struct RaypickClipSpace *clip_space,
                                           struct RaypickCamera *camera);

// For cursors that are not in screen pixels, as with a DPI scale or a touch calibration. With
// `rows` as `{a, b, c, d, e, f}`, the pixel is `(a*x + b*y + c, d*x + e*y + f)`.
RaypickStatus raypick_camera_set_input(struct RaypickCamera *camera, const float rows[6]);

// The `rows` for `raypick_camera_set_input` that take `count` touches, as a panel reported them,
// closest to the targets that were shown, in screen pixels. Both arrays have an x and a y for each.
// Fewer than three give `RAYPICK_ERROR_SIZE`. Points that lie in a line or are not finite, and
// touches that do not follow their targets, give `RAYPICK_ERROR_ARGUMENT`.
RaypickStatus raypick_calibrate(const float *touches,
                                const float *targets,
                                size_t count,
                                float rows[6]);

// Sets the input transform for a panel that reports touches up to (`width`, `height`), and shows
// its picture turned clockwise by 0, 90, 180 or 270 `degrees`. It is `mirrored` if its x runs from
// right to left.
RaypickStatus raypick_camera_set_panel(struct RaypickCamera *camera,
                                       float width,
                                       float height,
                                       uint32_t degrees,
                                       bool mirrored);

// The ray under a cursor, from the near plane to the far one. A cursor whose line of sight does
// not cross an oblique near plane has none, and gives `RAYPICK_ERROR_ARGUMENT`.
RaypickStatus raypick_camera_ray(const struct RaypickCamera *camera,
                                 float x,
                                 float y,
                                 struct RaypickRay *ray);

// Where a point is on the screen, or `RAYPICK_NOTHING` if it is behind the camera. That is the
// place to draw at; for a cursor to pick with, use `raypick_camera_cursor_at`.
RaypickStatus raypick_camera_project(const struct RaypickCamera *camera,
                                     const float point[3],
                                     float pixel[2]);

// The cursor whose ray points at a point, or `RAYPICK_NOTHING` if that is behind the camera. Unlike
// `raypick_camera_project`, it goes back through the input transform.
RaypickStatus raypick_camera_cursor_at(const struct RaypickCamera *camera,
                                       const float point[3],
                                       float cursor[2]);

// For dragging: the point of a plane that is under the cursor. `RAYPICK_NOTHING` if the plane is
// seen edge-on, or the cursor is above its horizon.
RaypickStatus raypick_camera_point_on_plane(const struct RaypickCamera *camera,
                                            float x,
                                            float y,
                                            const struct RaypickPlane *plane,
                                            float point[3]);

// For dragging: the point of a line that is nearest to the cursor's ray. `RAYPICK_NOTHING` if the
// line is seen end-on, or that point is behind the camera.
RaypickStatus raypick_camera_point_on_axis(const struct RaypickCamera *camera,
                                           float x,
                                           float y,
                                           const float origin[3],
                                           const float direction[3],
                                           float point[3]);

// Describes a camera.
RaypickStatus raypick_camera_info(const struct RaypickCamera *camera,
                                  struct RaypickCameraInfo *info);

// Its projection matrix, for a renderer with this clip space.
RaypickStatus raypick_camera_projection(const struct RaypickCamera *camera,
                                        const struct RaypickClipSpace *clip_space,
                                        float projection[16]);

// The height of a screen pixel at a point, in world units, for handles that keep their size on the
// screen. `RAYPICK_NOTHING` if the point is behind the camera.
RaypickStatus raypick_camera_pixel_size(const struct RaypickCamera *camera,
                                        const float point[3],
                                        float *size);

// For dragging: the angle between two cursor positions around an axis, from -pi to pi, in the plane
// through `origin`. `RAYPICK_NOTHING` if that is seen edge-on, or a cursor is on the axis.
RaypickStatus raypick_camera_angle_around_axis(const struct RaypickCamera *camera,
                                               const float from[2],
                                               const float to[2],
                                               const float origin[3],
                                               const float direction[3],
                                               float *angle);

// Moves a camera without turning it, so that some points just fit in its view, each with `margin`
// world units to spare. An orthographic one zooms too. `points` has an x, a y and a z for each.
RaypickStatus raypick_camera_framing(struct RaypickCamera *camera,
                                     const float *points,
                                     size_t point_count,
                                     float margin);

// Makes an empty scene in at least `RAYPICK_SCENE_BYTES(capacity)` bytes, of any alignment. They
// must not be moved, copied or touched while it is in use. It needs no closing.
RaypickStatus raypick_scene_init(void *memory,
                                 size_t size,
                                 uint32_t capacity,
                                 struct RaypickScene **scene);

// The same for a `capacity` of at most `RAYPICK_SMALL_SCENE_CAPACITY`; more give
// `RAYPICK_ERROR_ARGUMENT`. A program that makes only such scenes does not link the code that
// builds a tree over instances.
RaypickStatus raypick_scene_init_small(void *memory,
                                       size_t size,
                                       uint32_t capacity,
                                       struct RaypickScene **scene);

// Adds an instance of a model: visible, at rest, and on layer 0 alone. The scene copies `model`,
// but not its bytes.
RaypickStatus raypick_scene_insert(struct RaypickScene *scene,
                                   const struct RaypickModel *model,
                                   const float transform[16],
                                   RaypickInstance *instance);

// Removes an instance. Its pose buffer is the caller's again.
RaypickStatus raypick_scene_remove(struct RaypickScene *scene, RaypickInstance instance);

// Moves an instance.
RaypickStatus raypick_scene_set_transform(struct RaypickScene *scene,
                                          RaypickInstance instance,
                                          const float transform[16]);

// Moves `count` instances, for less than one at a time costs. `transforms` has 16 floats for each.
// After an error, the moves before it stay made.
RaypickStatus raypick_scene_set_transforms(struct RaypickScene *scene,
                                           const RaypickInstance *instances,
                                           const float *transforms,
                                           size_t count);

// Gives an instance another model, which is at rest. It keeps its id, transform, layers and
// visibility. Its pose buffer, if it has one, is the caller's again.
RaypickStatus raypick_scene_replace_model(struct RaypickScene *scene,
                                          RaypickInstance instance,
                                          const struct RaypickModel *model);

// Gives an instance at least `pose_bytes` to keep its pose in, and puts it at rest. They need no
// alignment, and are that instance's alone until it is removed or its buffer is released.
RaypickStatus raypick_scene_set_pose_buffer(struct RaypickScene *scene,
                                            RaypickInstance instance,
                                            void *buffer,
                                            size_t size);

// Puts an instance at rest. Its pose buffer, if it has one, is the caller's again.
RaypickStatus raypick_scene_release_pose_buffer(struct RaypickScene *scene,
                                                RaypickInstance instance);

// Makes `count` changes to a pose, in order. What is not set keeps its last value. Children, skins
// and bounds follow once, at the end. After an error, what was set before it stays set.
RaypickStatus raypick_scene_pose(struct RaypickScene *scene,
                                 RaypickInstance instance,
                                 const struct RaypickPoseChange *changes,
                                 size_t count);

// The transform from a node's space to the world, in an instance's pose and place.
RaypickStatus raypick_scene_node_transform(const struct RaypickScene *scene,
                                           RaypickInstance instance,
                                           uint32_t node,
                                           float transform[16]);

// How many animation clips a model has: none, unless it was baked with `--clips`. They are
// numbered from zero.
RaypickStatus raypick_model_clip_count(const struct RaypickModel *model, uint32_t *count);

// Describes a clip, or gives `RAYPICK_ERROR_NOT_FOUND`.
RaypickStatus raypick_model_clip(const struct RaypickModel *model,
                                 uint32_t clip,
                                 struct RaypickClipInfo *info);

// Finds the first clip with a name, or gives `RAYPICK_ERROR_NOT_FOUND`.
RaypickStatus raypick_model_find_clip(const struct RaypickModel *model,
                                      const char *name,
                                      uint32_t *clip);

// Poses an instance as a clip of its model is at `time`, in seconds. It needs a pose buffer.
// Before its start and after its end a clip holds still: to loop it, pass `fmodf(time, duration)`.
// Nodes that it does not animate keep their values, so use `RAYPICK_POSE_RESET` between clips.
RaypickStatus raypick_scene_apply_clip(struct RaypickScene *scene,
                                       RaypickInstance instance,
                                       uint32_t clip,
                                       float time);

// The size of a pose buffer for just `count` nodes and all that are under them: 252 bytes, and 100
// for each node and 132 for each part. `RAYPICK_ERROR_ARGUMENT` if one is a joint of a skin, or they
// come to more than 64 nodes or 64 parts. It needs the `sparse` feature.
RaypickStatus raypick_model_sparse_pose_bytes(const struct RaypickModel *model,
                                              const uint32_t *nodes,
                                              size_t count,
                                              size_t *size);

// As `raypick_scene_set_pose_buffer`, with at least `raypick_model_sparse_pose_bytes`. Other nodes
// stay at rest, and changing one gives `RAYPICK_ERROR_NO_POSE_BUFFER`. It holds no morph weights.
RaypickStatus raypick_scene_set_sparse_pose_buffer(struct RaypickScene *scene,
                                                   RaypickInstance instance,
                                                   const uint32_t *nodes,
                                                   size_t count,
                                                   void *buffer,
                                                   size_t size);

// The size of the buffer that an instance of a model needs before its vertices can be set.
RaypickStatus raypick_model_dynamic_bytes(const struct RaypickModel *model, size_t *size);

// As `raypick_scene_set_pose_buffer`, with at least `raypick_model_dynamic_bytes`: a pose buffer
// that also has room for the instance's own vertices. They start as they were baked, and go back to
// that when the buffer is released.
RaypickStatus raypick_scene_set_dynamic_buffer(struct RaypickScene *scene,
                                               RaypickInstance instance,
                                               void *buffer,
                                               size_t size);

// Gives new positions, of three floats each, to all `count` vertices of a part's dynamic mesh. Other
// parts of this instance that have the same mesh follow; other instances do not. After an error,
// no vertex has moved.
RaypickStatus raypick_scene_set_vertices(struct RaypickScene *scene,
                                         RaypickInstance instance,
                                         uint32_t part,
                                         const float *positions,
                                         size_t count);

// The same for the `count` vertices with these indices alone, in time that follows their number.
// If an index comes twice, its last position counts.
RaypickStatus raypick_scene_move_vertices(struct RaypickScene *scene,
                                          RaypickInstance instance,
                                          uint32_t part,
                                          const uint32_t *indices,
                                          const float *positions,
                                          size_t count);

// Makes an instance invisible to every query, or visible again.
RaypickStatus raypick_scene_set_visible(struct RaypickScene *scene,
                                        RaypickInstance instance,
                                        bool visible);

// Puts an instance on some of 32 layers, a bit for each. Parts with layers of their own keep those.
RaypickStatus raypick_scene_set_layers(struct RaypickScene *scene,
                                       RaypickInstance instance,
                                       uint32_t layers);

// Makes one part of an instance invisible to every query, or visible again. This is kept in the
// instance's pose buffer, so it needs one, and lasts until that is set again or released.
RaypickStatus raypick_scene_set_part_visible(struct RaypickScene *scene,
                                             RaypickInstance instance,
                                             uint32_t part,
                                             bool visible);

// Gives one part of an instance layers of its own. With none (zero), it is on its instance's. This
// too is kept in the pose buffer.
RaypickStatus raypick_scene_set_part_layers(struct RaypickScene *scene,
                                            RaypickInstance instance,
                                            uint32_t part,
                                            uint32_t layers);

// As `raypick_scene_set_part_visible`, for each part of a node and of all the nodes under it.
RaypickStatus raypick_scene_set_node_visible(struct RaypickScene *scene,
                                             RaypickInstance instance,
                                             uint32_t node,
                                             bool visible);

// As `raypick_scene_set_part_layers`, for each part of a node and of all the nodes under it.
RaypickStatus raypick_scene_set_node_layers(struct RaypickScene *scene,
                                            RaypickInstance instance,
                                            uint32_t node,
                                            uint32_t layers);

// Calls `visit` with each triangle of a part, visible or not, in its instance's pose and place.
// They come in no particular order, and without the degenerate ones that baking dropped.
// `context` may be null. `RAYPICK_MORE` if `visit` stopped before the last, and `RAYPICK_NOTHING`
// if there are none, as when only spheres were baked.
RaypickStatus raypick_scene_triangles(const struct RaypickScene *scene,
                                      RaypickInstance instance,
                                      uint32_t part,
                                      RaypickTriangleVisitor visit,
                                      void *context);

// As `raypick_scene_triangles`, for a part that is made of lines or points.
RaypickStatus raypick_scene_lines(const struct RaypickScene *scene,
                                  RaypickInstance instance,
                                  uint32_t part,
                                  RaypickLineVisitor visit,
                                  void *context);

// The base colour that a part was baked with, as sRGB and alpha, or `RAYPICK_NOTHING`.
RaypickStatus raypick_model_part_color(const struct RaypickModel *model,
                                       uint32_t part,
                                       uint8_t rgba[4]);

// The closest hit along a ray, or `RAYPICK_NOTHING`.
RaypickStatus raypick_pick(const struct RaypickScene *scene,
                           const struct RaypickRay *ray,
                           const struct RaypickOptions *options,
                           struct RaypickHit *hit);

// `RAYPICK_OK` if a ray hits anything, or `RAYPICK_NOTHING`. It stops at the first hit it finds.
RaypickStatus raypick_pick_any(const struct RaypickScene *scene,
                               const struct RaypickRay *ray,
                               const struct RaypickOptions *options);

// Every hit along a ray, nearest first. `RAYPICK_MORE` if only the nearest `capacity` fit. Unless
// there is an error, `count` is the number written, and the rest of the array holds no meaning.
RaypickStatus raypick_pick_all(const struct RaypickScene *scene,
                               const struct RaypickRay *ray,
                               const struct RaypickOptions *options,
                               struct RaypickHit *hits,
                               size_t capacity,
                               size_t *count);

// For a section view: the hit on the cap of a closed part, if the ray comes through a clip plane
// where that cuts the part, or `RAYPICK_NOTHING`. Nothing is nearer, so try this before
// `raypick_pick`. The hit has no triangle, and its normal points out of the cut.
RaypickStatus raypick_pick_cap(const struct RaypickScene *scene,
                               const struct RaypickRay *ray,
                               const struct RaypickOptions *options,
                               struct RaypickHit *hit);

// As `raypick_pick`, for one model at rest, with no scene.
RaypickStatus raypick_pick_model(const struct RaypickModel *model,
                                 const float transform[16],
                                 const struct RaypickRay *ray,
                                 const struct RaypickOptions *options,
                                 struct RaypickHit *hit);

// What a finger of `radius` screen pixels touches: the hit under its centre, or else the visible
// point that is nearest to that on the screen, or `RAYPICK_NOTHING`.
RaypickStatus raypick_touch(const struct RaypickScene *scene,
                            const struct RaypickCamera *camera,
                            float x,
                            float y,
                            float radius,
                            const struct RaypickOptions *options,
                            struct RaypickHit *hit);

// The nearest point of every part under a finger, occluded parts too: by offset, and then by
// distance. The array is filled as by `raypick_pick_all`.
RaypickStatus raypick_touch_all(const struct RaypickScene *scene,
                                const struct RaypickCamera *camera,
                                float x,
                                float y,
                                float radius,
                                const struct RaypickOptions *options,
                                struct RaypickHit *hits,
                                size_t capacity,
                                size_t *count);

// More about a hit, in its instance's present pose and place. A filter may call it.
// `RAYPICK_NOTHING` unless the model was baked with its details, and for a sphere.
RaypickStatus raypick_scene_details(const struct RaypickScene *scene,
                                    const struct RaypickHit *hit,
                                    struct RaypickDetails *details);

// The area in the world of a face of a part, or `RAYPICK_ERROR_NOT_FOUND`.
RaypickStatus raypick_scene_face_area(const struct RaypickScene *scene,
                                      RaypickInstance instance,
                                      uint32_t part,
                                      uint32_t face,
                                      float *area);

// As `raypick_scene_triangles`, for those of a face.
RaypickStatus raypick_scene_face_triangles(const struct RaypickScene *scene,
                                           RaypickInstance instance,
                                           uint32_t part,
                                           uint32_t face,
                                           RaypickTriangleVisitor visit,
                                           void *context);

// The same for the edges around a face and its holes.
RaypickStatus raypick_scene_face_outline(const struct RaypickScene *scene,
                                         RaypickInstance instance,
                                         uint32_t part,
                                         uint32_t face,
                                         RaypickLineVisitor visit,
                                         void *context);

// The same for the creases of a part. It has none unless it was baked with its details.
RaypickStatus raypick_scene_creases(const struct RaypickScene *scene,
                                    RaypickInstance instance,
                                    uint32_t part,
                                    RaypickLineVisitor visit,
                                    void *context);

// As `raypick_touch`, for a finger that has a size for points, or layers that it prefers.
RaypickStatus raypick_touch_with(const struct RaypickScene *scene,
                                 const struct RaypickCamera *camera,
                                 const struct RaypickFingertip *finger,
                                 const struct RaypickOptions *options,
                                 struct RaypickHit *hit);

// Snaps a finger to the first of some `RAYPICK_SNAP_` kinds that it has a visible one of within its
// radius, or gives `RAYPICK_NOTHING`.
RaypickStatus raypick_snap(const struct RaypickScene *scene,
                           const struct RaypickCamera *camera,
                           const struct RaypickFingertip *finger,
                           const uint32_t *kinds,
                           size_t kind_count,
                           const struct RaypickOptions *options,
                           struct RaypickSnapped *snapped);

// Of all that is in a volume, the point that is nearest to its centre, or `RAYPICK_NOTHING`.
RaypickStatus raypick_nearest(const struct RaypickScene *scene,
                              const struct RaypickVolume *volume,
                              const struct RaypickOptions *options,
                              struct RaypickHit *hit);

// The same for one model at rest, in model space, with no scene.
RaypickStatus raypick_nearest_model(const struct RaypickModel *model,
                                    const struct RaypickVolume *volume,
                                    const struct RaypickOptions *options,
                                    struct RaypickHit *hit);

// Calls `each` with the nearest point of every triangle that touches a volume, part by part, in no
// particular order. To list parts, return `RAYPICK_FLOW_SKIP_PART`. `RAYPICK_NOTHING` if there is none.
RaypickStatus raypick_overlap(const struct RaypickScene *scene,
                              const struct RaypickVolume *volume,
                              const struct RaypickOptions *options,
                              RaypickFound each,
                              void *context);

// Where a ball that moves along a ray first touches something, or `RAYPICK_NOTHING`. The distance
// is that of its centre, and the point is the contact. If it starts in contact, it hits at `start`.
RaypickStatus raypick_sweep(const struct RaypickScene *scene,
                            const struct RaypickRay *ray,
                            float radius,
                            const struct RaypickOptions *options,
                            struct RaypickHit *hit);

// `RAYPICK_OK` if it touches anything, or `RAYPICK_NOTHING`. It stops at the first contact it finds.
RaypickStatus raypick_sweep_any(const struct RaypickScene *scene,
                                const struct RaypickRay *ray,
                                float radius,
                                const struct RaypickOptions *options);

// Runs a query of your own. Layers apply, what a clip plane wholly removes is left out, and a filter
// is asked about the middle of each primitive. Nothing is culled.
RaypickStatus raypick_visit(const struct RaypickScene *scene,
                            const struct RaypickVisitor *visitor,
                            const struct RaypickOptions *options);

// Draws a window into at least `RAYPICK_ID_BUFFER_BYTES(width, height)` bytes, of any alignment.
// They must not be moved or touched while the buffer is in use, and the scene's memory must outlive
// it. Once the scene changes or is initialised again, reading the buffer gives
// `RAYPICK_ERROR_STALE`. After an error, an earlier buffer in the same memory is as it was.
RaypickStatus raypick_draw_ids(const struct RaypickScene *scene,
                               const struct RaypickCamera *camera,
                               const struct RaypickWindow *window,
                               const struct RaypickOptions *options,
                               void *memory,
                               size_t size,
                               const struct RaypickIdBuffer **buffer);

// The hit at the centre of the pixel that a cursor is in. `RAYPICK_NOTHING` for the background,
// and outside the window.
RaypickStatus raypick_id_buffer_pick(const struct RaypickIdBuffer *buffer,
                                     float x,
                                     float y,
                                     struct RaypickHit *hit);

// Only the instance and the part that are seen in a column and row of the screen, which is cheaper.
RaypickStatus raypick_id_buffer_ids(const struct RaypickIdBuffer *buffer,
                                    uint32_t column,
                                    uint32_t row,
                                    RaypickInstance *instance,
                                    uint32_t *part);

// The parts that are wholly inside the rectangle between two cursor positions, occluded parts too,
// in no particular order. `RAYPICK_NOTHING` if there are none, and `RAYPICK_MORE` if only
// `capacity` of them fit. Unless there is an error, `count` is the number written.
RaypickStatus raypick_select_rectangle(const struct RaypickScene *scene,
                                       const struct RaypickCamera *camera,
                                       const float from[2],
                                       const float to[2],
                                       const struct RaypickOptions *options,
                                       struct RaypickSelected *parts,
                                       size_t capacity,
                                       size_t *count);

// The same for the polygon through three or more cursor positions, which may be concave. `points`
// has an x and a y for each.
RaypickStatus raypick_select_lasso(const struct RaypickScene *scene,
                                   const struct RaypickCamera *camera,
                                   const float *points,
                                   size_t point_count,
                                   const struct RaypickOptions *options,
                                   struct RaypickSelected *parts,
                                   size_t capacity,
                                   size_t *count);

// The same for any region, which may be a circle, and may select elements or only what is visible.
RaypickStatus raypick_select(const struct RaypickScene *scene,
                             const struct RaypickCamera *camera,
                             const struct RaypickRegion *region,
                             const struct RaypickOptions *options,
                             struct RaypickSelected *selected,
                             size_t capacity,
                             size_t *count);

// The red, green and blue to draw an id with on a GPU, for ids up to 16,777,214. Clear to black,
// and turn off blending, dithering, multisampling and sRGB conversion.
RaypickStatus raypick_id_to_rgb888(uint32_t id, uint8_t rgb[3]);

// The id of a pixel, or `RAYPICK_NOTHING` for the background.
RaypickStatus raypick_id_from_rgb888(const uint8_t rgb[3], uint32_t *id);

// The pixel of an id up to 65,534, with red in the top five bits.
RaypickStatus raypick_id_to_rgb565(uint32_t id, uint16_t *pixel);

// The id of a pixel, or `RAYPICK_NOTHING` for the background.
RaypickStatus raypick_id_from_rgb565(uint16_t pixel, uint32_t *id);

// The red, green and blue from 0 to 1 that a shader must write to make an RGB565 pixel.
RaypickStatus raypick_rgb565_channels(uint16_t pixel, float rgb[3]);

// Draws a window row by row, with red in the top five bits of each pixel. Each shows the part that a
// ray through its centre hits. `pixels` and `depths` have room for `count` each, which is at least the
// window's width times its height; `depths` is scratch memory. To save RAM, draw a few rows at a time.
RaypickStatus raypick_draw_rgb565(const struct RaypickScene *scene,
                                  const struct RaypickCamera *camera,
                                  const struct RaypickWindow *window,
                                  const struct RaypickOptions *options,
                                  const struct RaypickShading *shading,
                                  uint16_t *pixels,
                                  uint32_t *depths,
                                  size_t count);

// The same with three bytes for each pixel, red first.
RaypickStatus raypick_draw_rgb888(const struct RaypickScene *scene,
                                  const struct RaypickCamera *camera,
                                  const struct RaypickWindow *window,
                                  const struct RaypickOptions *options,
                                  const struct RaypickShading *shading,
                                  uint8_t *pixels,
                                  uint32_t *depths,
                                  size_t count);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* RAYPICK_H */
