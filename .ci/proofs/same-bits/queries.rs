//! One of each query, for a random camera and cursor.

use raypick_core::glam::{Affine3, Vec2, Vec3};
use raypick_core::{Aabb, Flow, Model, ThickRay, Volume};
use raypick_core::{Camera, ClipSpace, InputTransform, Projection, Rotation, Viewport, look_at};
use raypick_core::{Fingertip, Hit, IdPixel, Kernel, Plane, Query, Raster, Ray, Region, Snap};
use raypick_core::{FixedScene, Result, Shading, Sphere};

use crate::digest::Digest;
use crate::random::Random;

/// More than one node holds, so that the scene's tree has two levels.
pub type Scene<'a> = FixedScene<'a, 10>;

pub type Ask = fn(&Round<'_>, &mut Digest) -> Result<()>;

/// A name, a number of rounds, and the query.
pub const ALL: &[(&str, u32, Ask)] = &[
    ("closest", 1200, closest),
    ("vertices", 150, vertices),
    ("all", 200, all),
    ("ruled", 300, ruled),
    ("spheres", 300, spheres),
    ("nearest", 100, nearest),
    ("overlap", 60, overlap),
    ("thick", 150, thick),
    ("cap", 200, cap),
    ("shapes", 40, shapes),
    ("tools", 50, tools),
    ("touch", 100, touch),
    ("snap", 100, snap),
    ("touch-all", 80, touch_all),
    ("select", 40, select),
    ("id-buffer", 40, id_buffer),
    ("picture", 60, picture),
    ("geometry", 50, geometry),
    ("oblique", 100, oblique),
    ("clip", 100, clip),
    ("calibrate", 50, calibrate),
];

pub struct Round<'a> {
    pub scene: &'a Scene<'a>,
    kernel: Kernel,
    pub camera: Camera,
    pub cursor: Vec2,
    /// A direction, for the queries that need one more.
    way: Vec3,
}

impl<'a> Round<'a> {
    #[inline(never)]
    pub fn new(scene: &'a Scene<'a>, kernel: Kernel, random: &mut Random) -> Result<Self> {
        let view = look_at(random.direction() * 9.0, random.in_cube(1.0), Vec3::Y)?;
        let (viewport, zoom) = (Viewport::new(320.0, 240.0), random.between(0.7, 1.0));
        let camera = match random.below(3) {
            0 => Camera::perspective(viewport, view, zoom, 0.1, 100.0)?,
            1 => Camera::orthographic(viewport, view, 9.0 * zoom, 7.0, 20.0)?,
            _ => {
                let columns = [
                    [1.5 * zoom, 0.0, 0.0, 0.0],
                    [0.0, -2.0 * zoom, 0.0, 0.0],
                    [0.1, 0.0, 0.0, -1.0],
                    [0.0, 0.0, 0.1, 0.0],
                ];
                let reversed = Projection::from_matrix(columns, ClipSpace::VULKAN.reversed())?;
                Camera::new(viewport, view, reversed)?
            }
        };
        let camera = camera.with_input(InputTransform::panel(240.0, 320.0, Rotation::Deg90))?;
        let cursor = Vec2::new(random.between(50.0, 190.0), random.between(90.0, 230.0));
        Ok(Self { scene, kernel, camera, cursor, way: random.direction() })
    }

    pub fn ray(&self) -> Query<'static> {
        Query::new(self.camera.ray(self.cursor)).kernel(self.kernel)
    }

    pub fn finger(&self) -> Result<Fingertip<'_>> {
        Fingertip::new(&self.camera, self.cursor, 12.0)
    }
}

fn closest(round: &Round<'_>, digest: &mut Digest) -> Result<()> {
    digest.hits(round.scene.pick(round.ray()));
    Ok(())
}

/// Rays along an axis through a vertex, which take the exact branch of the triangle test.
fn vertices(round: &Round<'_>, digest: &mut Digest) -> Result<()> {
    for model in round.scene.instances().map(|instance| instance.model()).take(1) {
        let mut triangles = model.parts().flat_map(|part| part.triangles());
        if let Some((_, triangle)) = triangles.find(|(id, _)| *id == round.cursor.x as u32) {
            let ray = Ray::new(triangle.corners[0].with_z(5.0), Vec3::NEG_Z)?;
            digest.hits(model.pick(Query::new(ray).kernel(round.kernel)));
        }
    }
    Ok(())
}

fn all(round: &Round<'_>, digest: &mut Digest) -> Result<()> {
    digest.hits(round.scene.pick_all(round.ray(), &mut [Hit::EMPTY; 6]).iter().copied());
    digest.words([round.scene.pick_any(round.ray()).into()]);
    Ok(())
}

fn ruled(round: &Round<'_>, digest: &mut Digest) -> Result<()> {
    let planes = [Plane::new(round.way * -1.5, round.way)?];
    let filter = |hit: &Hit| hit.barycentric.x < 0.7;
    digest.hits(round.scene.pick(round.ray().cull_back().clip_planes(&planes).filter(&filter)));
    Ok(())
}

fn spheres(round: &Round<'_>, digest: &mut Digest) -> Result<()> {
    digest.hits(round.scene.pick(round.ray().spheres()));
    Ok(())
}

fn nearest(Round { scene, way, cursor, .. }: &Round<'_>, digest: &mut Digest) -> Result<()> {
    let (around, planes) =
        (Volume::around(*way * 0.03 * cursor.x)?, [Plane::new(*way, Vec3::ONE)?]);
    digest.hits(scene.nearest(around));
    digest.hits(scene.nearest(Query::new(around).clip_planes(&planes).cull_back()));
    Ok(())
}

fn overlap(Round { scene, way, .. }: &Round<'_>, digest: &mut Digest) -> Result<()> {
    let bounds = Aabb::new(*way * 3.0 - 0.7, *way * 3.0 + 0.6);
    for volume in [Volume::sphere(*way * 3.0, 0.8)?, Volume::cuboid(bounds)?] {
        // A sum, since they come in no particular order.
        let mut sum = 0_u32;
        scene.overlap(volume, |hit| {
            sum = sum.wrapping_add(hit.distance.to_bits() ^ hit.barycentric.x.to_bits() << 7);
            Flow::Continue
        });
        digest.words([sum]);
    }
    Ok(())
}

fn thick(round: &Round<'_>, digest: &mut Digest) -> Result<()> {
    let ball = ThickRay::new(round.camera.ray(round.cursor), 0.4 * round.way.x.abs())?;
    let planes = [Plane::new(round.way * -1.5, round.way)?];
    digest.hits(round.scene.sweep(ball));
    digest.hits(round.scene.sweep(Query::new(ball).clip_planes(&planes)));
    digest.words([round.scene.sweep_any(ball).into()]);
    Ok(())
}

/// The plane is a little way into what the ray hits.
fn cap(round: &Round<'_>, digest: &mut Digest) -> Result<()> {
    let ray = round.camera.ray(round.cursor);
    if let Some(hit) = round.scene.pick(ray) {
        let planes = [Plane::new(ray.at(hit.distance + 0.05), ray.direction() + round.way * 0.5)?];
        digest.hits(round.scene.pick_cap(Query::new(ray).clip_planes(&planes)));
    }
    Ok(())
}

fn shapes(Round { camera, cursor, way, .. }: &Round<'_>, digest: &mut Digest) -> Result<()> {
    let (mut scene, ray) = (FixedScene::<1>::new(), camera.ray(*cursor));
    let model =
        Model::from_bytes(include_bytes!(concat!(env!("OUT_DIR"), "/shapes.rpk")).as_slice())?;
    scene.insert(model, Affine3::from_cols(*way + Vec3::X * 2.0, Vec3::Y, Vec3::ONE, *way))?;
    let planes = [Plane::new(Vec3::ZERO, *way)?];
    digest.hits(scene.pick(ray));
    digest.hits(scene.nearest(Volume::around(ray.at(3.0))?));
    digest.hits(scene.sweep(Query::new(ThickRay::new(ray, 0.3)?).clip_planes(&planes)));
    digest.hits(scene.touch(Fingertip::new(camera, *cursor, 40.0)?));
    Ok(())
}

fn tools(Round { camera, cursor, way, .. }: &Round<'_>, digest: &mut Digest) -> Result<()> {
    let framed = camera.framing([*way - 2.0, Vec3::Y * 3.0, way.with_x(4.0)], way.x.abs())?;
    digest.floats(framed.axes().into_iter().chain([framed.position()]).flat_map(<[f32; 3]>::from));
    digest.floats(framed.projection().to_matrix(ClipSpace::OPENGL).to_cols_array());
    digest.floats(framed.pixel_size(*way));
    digest.floats(camera.angle_around_axis(*cursor, *cursor + 40.0, &Ray::new(Vec3::X, *way)?));
    Ok(())
}

fn touch(round: &Round<'_>, digest: &mut Digest) -> Result<()> {
    digest.hits(round.scene.touch(round.finger()?));
    Ok(())
}

fn snap(round: &Round<'_>, digest: &mut Digest) -> Result<()> {
    let snap = if round.way.x < 0.0 { Snap::Edge } else { Snap::VertexOrEdge };
    digest.hits(round.scene.touch(round.finger()?.snap(snap)));
    Ok(())
}

fn touch_all(round: &Round<'_>, digest: &mut Digest) -> Result<()> {
    digest.hits(round.scene.touch_all(round.finger()?, &mut [Hit::EMPTY; 4]).iter().copied());
    Ok(())
}

fn select(round: &Round<'_>, digest: &mut Digest) -> Result<()> {
    let arrow = [[-70.0, -60.0], [80.0, 0.0], [-70.0, 60.0], [-20.0, 0.0]];
    let arrow = arrow.map(|corner| (round.cursor + Vec2::from(corner)).to_array());
    let rectangle = Region::rectangle(&round.camera, round.cursor - 60.0, round.cursor + 60.0)?;
    for region in [rectangle, Region::lasso(&round.camera, &arrow)?.crossing()] {
        // A bit for each part, since they come in no particular order.
        let mut found = 0;
        round.scene.select(region, |id, part| found |= 1 << (3 * id.index() as u32 + part.id().0));
        digest.words([found]);
    }
    Ok(())
}

fn id_buffer(round: &Round<'_>, digest: &mut Digest) -> Result<()> {
    let corner = round.cursor.floor();
    let window = Raster::new(&round.camera).window(corner.y as u32, 236 - corner.x as u32, 4, 4);
    let mut pixels = [IdPixel::EMPTY; 16];
    let drawn = round.scene.draw_ids(window, &mut pixels)?;
    for step in [0.5, 1.5, 2.5, 3.5] {
        digest.hits(drawn.pick(corner + step));
    }
    Ok(())
}

fn picture(round: &Round<'_>, digest: &mut Digest) -> Result<()> {
    let corner = round.cursor.floor();
    let window = Raster::new(&round.camera).window(corner.y as u32, 236 - corner.x as u32, 24, 4);
    let mut pixels = [0; 96];
    round.scene.draw(window, &Shading::new(), &mut pixels, &mut [0; 96])?;
    digest.words(pixels);
    Ok(())
}

fn geometry(Round { camera, cursor, way, .. }: &Round<'_>, digest: &mut Digest) -> Result<()> {
    let on_plane = camera.point_on_plane(*cursor, &Plane::new(Vec3::ZERO, *way)?);
    let on_axis = camera.point_on_axis(*cursor, &Ray::new(Vec3::ONE, *way)?);
    for point in [on_plane, on_axis].into_iter().flatten() {
        digest.floats(point.to_array());
        digest.floats(camera.project(point).unwrap_or_default().to_array());
    }
    let shear = Affine3::from_cols(*way, Vec3::Y, Vec3::ONE, Vec3::X);
    let sphere = Sphere::new(*way, 2.0).transform(shear)?;
    digest.floats(sphere.center.extend(sphere.radius).to_array());
    digest.floats(sphere.intersect(&camera.ray(*cursor)));
    Ok(())
}

/// A near plane that faces any way, and the way back from a hit to its cursor.
fn oblique(
    Round { scene, kernel, cursor, way, .. }: &Round<'_>,
    digest: &mut Digest,
) -> Result<()> {
    let near = (*way - Vec3::Z * 0.3) * 0.9;
    let columns = [
        [2.0, 0.0, near.x, 0.0],
        [0.0, 2.0, near.y, 0.0],
        [0.0, 0.0, near.z, -1.0],
        [0.0, 0.0, -1.0, 0.0],
    ];
    let projection = Projection::from_matrix(columns, ClipSpace::DIRECT3D)?;
    let view = look_at([1.0, 2.0, 8.0], Vec3::ZERO, Vec3::Y)?;
    let camera = Camera::new(Viewport::new(360.0, 480.0), view, projection)?
        .with_input(InputTransform::dpi_scale(1.5))?;
    let hit = scene.pick(Query::new(camera.ray(*cursor)).kernel(*kernel));
    digest.hits(hit);
    digest
        .floats(camera.cursor_at(hit.map_or(*way, |hit| hit.point)).unwrap_or_default().to_array());
    Ok(())
}

/// Five touches on a skewed panel, each a little off.
fn calibrate(round: &Round<'_>, digest: &mut Digest) -> Result<()> {
    let targets = [[20.0, 20.0], [300.0, 20.0], [20.0, 220.0], [300.0, 220.0], [160.0, 120.0]];
    let (Round { way, cursor, .. }, mut random) = (round, Random(round.way.x.to_bits().into()));
    let panel = InputTransform::from_rows([way.x, 11.0, cursor.x], [13.0, way.y, cursor.y]);
    let touches = targets.map(|at| (panel.apply(at) + random.in_cube(30.0).truncate()).to_array());
    digest.floats(InputTransform::calibrate(&touches, &targets)?.to_rows().into_iter().flatten());
    Ok(())
}

fn clip(round: &Round<'_>, digest: &mut Digest) -> Result<()> {
    crate::clip::sample(&mut Random(round.way.x.to_bits().into()), digest);
    Ok(())
}
