//! What the tests share: random scenes, and a slow reference that knows nothing of trees.

mod close_calls;
pub(crate) mod eye;
pub(crate) mod reference;
pub(crate) mod rig;
pub(crate) mod skin;
pub(crate) mod stage;
pub(crate) mod twins;

use raypick_core::glam::{Affine3, Vec3};
use raypick_core::{Aabb, Flow, InstanceId, Part, Primitive, SceneVisitor};
use raypick_core::{Baker, FixedScene, Hit, Kernel, Layout, Model, Query, Ray};
use raypick_testkit::Mesh;

pub(crate) use self::close_calls::CloseCalls;

pub(crate) const LAYOUTS: [Layout; 2] = [Layout::Fast, Layout::Compact];

pub(crate) type Baked = Model<&'static [u8]>;

/// How many cases to try: fewer on the targets that usually run under an emulator.
pub(crate) const fn effort(cases: usize) -> usize {
    if cfg!(target_arch = "x86_64") { cases } else { cases.div_ceil(8) }
}

/// A model that lives as long as one in flash.
#[track_caller]
pub(crate) fn baked(baker: Baker<'_>) -> Baked {
    let bytes = raypick_testkit::bake(baker).unwrap().as_bytes().to_vec();
    Model::from_bytes(&*bytes.leak()).unwrap()
}

#[track_caller]
pub(crate) fn model_of(mesh: &Mesh, layout: Layout) -> Baked {
    baked(Baker::new(&[mesh.data()]).layout(layout))
}

pub(crate) fn scene_of(model: Baked, transforms: &[Affine3]) -> FixedScene<'static, 8> {
    let mut scene = FixedScene::new();
    for transform in transforms {
        scene.insert(model, *transform).unwrap();
    }
    scene
}

pub(crate) fn pose_buffer(model: Baked) -> &'static mut [u8] {
    vec![0xa5; model.pose_len()].leak()
}

/// The square from −1 to 1 at z = 0, facing +z. Triangle 0 is below the diagonal x = y.
pub(crate) fn square() -> Mesh {
    let corners = [[-1., -1., 0.], [1., -1., 0.], [1., 1., 0.], [-1., 1., 0.]];
    Mesh { positions: corners.map(Vec3::from).into(), indices: vec![[0, 1, 2], [0, 2, 3]] }
}

/// Triangles that share no vertices.
pub(crate) fn soup(triangles: impl IntoIterator<Item = [Vec3; 3]>) -> Mesh {
    let positions: Vec<_> = triangles.into_iter().flatten().collect();
    let indices = (0..positions.len() as u32).step_by(3).map(|at| [at, at + 1, at + 2]).collect();
    Mesh { positions, indices }
}

pub(crate) fn shift(x: f32, y: f32, z: f32) -> Affine3 {
    Affine3::from_translation(Vec3::new(x, y, z))
}

pub(crate) fn scale(x: f32, y: f32, z: f32) -> Affine3 {
    Affine3::from_scale(Vec3::new(x, y, z))
}

/// From z = 10, along −z.
pub(crate) fn down(x: f32, y: f32) -> Ray {
    Ray::new([x, y, 10.0], Vec3::NEG_Z).unwrap()
}

/// Every hit, having checked that each kernel gives the same bits, and that the closest hit and
/// any hit agree with them.
#[track_caller]
pub(crate) fn all_hits<'q, const N: usize>(
    scene: &FixedScene<'_, N>,
    query: impl Into<Query<'q>>,
) -> Vec<Hit> {
    let (query, mut buffer) = (query.into(), [Hit::EMPTY; 128]);
    let hits = scene.pick_all(query, &mut buffer);
    assert!(!hits.overflowed());
    let hits = hits.to_vec();
    assert!(hits.is_sorted_by_key(|hit| (
        hit.distance,
        hit.instance.index(),
        hit.part,
        hit.triangle
    )));
    for kernel in Kernel::available() {
        let (query, name) = (query.kernel(kernel), kernel.name());
        let (all, closest) = (scene.pick_all(query, &mut buffer), scene.pick(query));
        assert_eq!(*all, hits, "{name}: {query:?}");
        assert!(all.iter().map(bits).eq(hits.iter().map(bits)), "{name}: {query:?}");
        assert_eq!(closest.as_ref(), hits.first(), "{name}: {query:?}");
        assert_eq!(scene.pick_any(query), !hits.is_empty(), "{name}: {query:?}");
    }
    hits
}

/// Unlike `==`, this tells the two zeros apart.
fn bits(hit: &Hit) -> [[u32; 3]; 4] {
    let vectors = [Vec3::splat(hit.distance), hit.point, hit.normal, hit.barycentric];
    vectors.map(|vector| vector.to_array().map(f32::to_bits))
}

#[track_caller]
pub(crate) fn assert_near(found: impl Into<Vec3>, expected: impl Into<Vec3>, tolerance: f32) {
    let (found, expected) = (found.into(), expected.into());
    assert!(
        found.abs_diff_eq(expected, tolerance),
        "{found} is not within {tolerance} of {expected}"
    );
}

#[track_caller]
pub(crate) fn assert_close(found: impl Into<f64>, expected: impl Into<f64>, tolerance: f64) {
    let (found, expected) = (found.into(), expected.into());
    assert!(
        (found - expected).abs() <= tolerance,
        "{found} is not within {tolerance} of {expected}"
    );
}

/// That a call was refused, with a message that has these words.
#[track_caller]
pub(crate) fn assert_refused<T>(result: raypick_core::Result<T>, words: &str) {
    let Err(error) = result else { panic!("not refused for {words:?}") };
    assert!(error.to_string().contains(words), "{error:?} does not say {words:?}");
}

/// A visitor that lists all there is.
pub(crate) struct Shown(pub(crate) Vec<Primitive>);

impl SceneVisitor for Shown {
    fn enter(&mut self, _: &Aabb) -> bool {
        true
    }

    fn visit(&mut self, _: InstanceId, _: &Part<'_>, primitive: &Primitive) -> Flow {
        self.0.push(*primitive);
        Flow::Continue
    }
}
