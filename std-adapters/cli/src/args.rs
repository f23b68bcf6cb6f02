//! The command line.

use std::path::PathBuf;

use clap::builder::{PathBufValueParser, TypedValueParser};
use clap::{ArgGroup, Args, Parser, ValueEnum};
use raypick::{Plane, Volume};

use crate::text::{exact_coordinates, exactly, number, numbers};

/// What is under this cursor? Picks in glTF, GLB, OBJ, STL, PLY, 3MF and baked .rpk models.
#[derive(Parser)]
#[command(name = "raypick", version)]
pub(crate) enum Command {
    /// Describe a model: its triangles, area, bounds and animations
    Info(Info),
    /// Find what is under a pixel or along a ray
    #[command(after_help = "With neither --at nor --ray, answers one query a line from standard \
                            input: two numbers for a pixel, or six for a ray.")]
    Pick(Pick),
    /// Find the point of the model that is nearest to another
    #[command(after_help = "Without --point, answers one point a line from standard input.")]
    Nearest(Nearest),
    /// List the parts in a rectangle, a lasso or a circle
    Select(Select),
    /// Write a model as an .rpk file, which opens at once and can be read from flash
    Bake(Bake),
}

#[derive(Args)]
pub(crate) struct Info {
    /// List the nodes too, each under its parent
    #[arg(long)]
    pub(crate) tree: bool,
    #[command(flatten)]
    pub(crate) subject: Subject,
}

#[derive(Args)]
pub(crate) struct Pick {
    /// The pixel, from the top left corner; pixel centres are at +0.5
    #[arg(long, value_name = "X,Y", value_parser = exactly::<2>, allow_hyphen_values = true, conflicts_with = "ray")]
    pub(crate) at: Option<[f32; 2]>,
    /// The origin and the direction of a ray
    #[arg(long, value_name = "OX,OY,OZ,DX,DY,DZ", value_parser = exact_coordinates::<6>, allow_hyphen_values = true)]
    pub(crate) ray: Option<[f64; 6]>,
    /// Every hit, nearest first; with --radius, each part once
    #[arg(long)]
    pub(crate) all: bool,
    /// Ignore triangles that are seen from the back
    #[arg(long)]
    pub(crate) cull_back: bool,
    /// The same, except where the material is double-sided
    #[arg(long, conflicts_with = "cull_back")]
    pub(crate) cull_single_sided: bool,
    /// Pick with a fingertip of this radius in pixels
    #[arg(long, value_name = "PX", value_parser = number, allow_hyphen_values = true, conflicts_with = "ray")]
    pub(crate) radius: Option<f32>,
    /// Snap to the nearest visible one of these within the radius; of several, the first that is found
    #[arg(long, value_enum, value_delimiter = ',', requires = "radius", conflicts_with = "all")]
    pub(crate) snap: Vec<Snap>,
    /// Take points for discs of this many pixels across; the front one under the cursor wins
    #[arg(long, value_name = "PX", value_parser = number, allow_hyphen_values = true, requires = "radius")]
    pub(crate) point_size: Option<f32>,
    /// Also give each hit's vertices, polygon, face, texture coordinates, smooth normal and joint
    #[arg(long)]
    pub(crate) details: bool,
    /// Move a ball of this radius along the ray; the distance is its centre's, at first contact
    #[arg(long, value_name = "R", value_parser = radius, allow_hyphen_values = true, conflicts_with_all = ["all", "radius"])]
    pub(crate) thick: Option<f32>,
    /// How to pick
    #[arg(long, value_enum, default_value_t = Method::Exact)]
    pub(crate) method: Method,
    #[command(flatten)]
    pub(crate) subject: Subject,
    #[command(flatten)]
    pub(crate) exclusions: Exclusions,
    #[command(flatten)]
    pub(crate) camera: Camera,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(crate) enum Method {
    /// A ray against the triangles
    Exact,
    /// A ray against the bounding spheres alone
    Spheres,
    /// Draw the ids and read the pixel
    IdBuffer,
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum Snap {
    Vertex,
    Edge,
    VertexOrEdge,
    /// A sharp or open edge
    Crease,
    /// Where creases meet, end or turn
    Corner,
    /// The middle of a chain of creases
    Midpoint,
    /// The centre of a circle or an arc
    Center,
}

#[derive(Args)]
pub(crate) struct Nearest {
    /// The point to measure from
    #[arg(long, value_name = "X,Y,Z", value_parser = exact_coordinates::<3>, allow_hyphen_values = true)]
    pub(crate) point: Option<[f64; 3]>,
    /// The greatest distance that counts
    #[arg(long, value_name = "R", value_parser = radius, allow_hyphen_values = true)]
    pub(crate) within: Option<f32>,
    #[command(flatten)]
    pub(crate) subject: Subject,
    #[command(flatten)]
    pub(crate) exclusions: Exclusions,
}

#[derive(Args)]
#[command(group = ArgGroup::new("region").required(true))]
pub(crate) struct Select {
    /// Two opposite corners of a rectangle
    #[arg(long, group = "region", value_name = "X0,Y0,X1,Y1", value_parser = exactly::<4>, allow_hyphen_values = true)]
    pub(crate) rect: Option<[f32; 4]>,
    /// Three or more corners of a polygon
    #[arg(long, group = "region", value_name = "X,Y,X,Y,...", value_parser = lasso, allow_hyphen_values = true)]
    pub(crate) lasso: Option<Lasso>,
    /// The centre and the radius of a brush
    #[arg(long, group = "region", value_name = "X,Y,R", value_parser = exactly::<3>, allow_hyphen_values = true)]
    pub(crate) circle: Option<[f32; 3]>,
    /// Also what it only touches
    #[arg(long)]
    pub(crate) crossing: bool,
    /// Only what can be seen
    #[arg(long)]
    pub(crate) visible: bool,
    /// Select triangles, lines and points, and list them by part
    #[arg(long)]
    pub(crate) triangles: bool,
    #[command(flatten)]
    pub(crate) subject: Subject,
    #[command(flatten)]
    pub(crate) exclusions: Exclusions,
    #[command(flatten)]
    pub(crate) camera: Camera,
}

#[derive(Clone)]
pub(crate) struct Lasso(pub(crate) Vec<[f32; 2]>);

#[derive(Args)]
pub(crate) struct Bake {
    /// The model file
    pub(crate) model: PathBuf,
    /// The file to write
    #[arg(short, long, value_name = "FILE.rpk")]
    pub(crate) output: PathBuf,
    /// How to store the triangles [default: fast]
    #[arg(long, value_enum)]
    pub(crate) layout: Option<Layout>,
    /// Fit at most N spheres to each mesh [default: 1]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=raypick::Baker::MAX_SPHERES as i64))]
    pub(crate) spheres: Option<u16>,
    /// Leave the triangles out
    #[arg(long)]
    pub(crate) spheres_only: bool,
    /// Keep the animations
    #[arg(long)]
    pub(crate) clips: bool,
    /// Keep faces, creases, normals, texture coordinates and the source's numbering
    #[arg(long)]
    pub(crate) details: bool,
    /// Simplify the meshes until the file takes at most N bytes; every part stays
    #[arg(long, value_name = "N")]
    pub(crate) max_bytes: Option<usize>,
    /// Also write constants for the nodes, parts, clips and buffer sizes, in Rust or C
    #[arg(long, value_name = "FILE.rs|FILE.h", value_parser = PathBufValueParser::new().try_map(source_file))]
    pub(crate) names: Option<PathBuf>,
    /// Move a model in map coordinates near the origin, and keep the offset in the file
    #[arg(long)]
    pub(crate) recenter: bool,
    #[command(flatten)]
    pub(crate) reading: Reading,
}

/// How the model file is read.
#[derive(Args)]
pub(crate) struct Reading {
    /// Keep the file's lines and points
    #[arg(long)]
    pub(crate) lines: bool,
    /// An edge is a crease if its triangles' normals differ by more than this [default: 30]
    #[arg(long, value_name = "DEGREES", value_parser = angle, allow_hyphen_values = true)]
    pub(crate) crease: Option<f32>,
    /// Refuse a file that would load with a warning
    #[arg(long)]
    pub(crate) strict: bool,
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum Layout {
    /// Exact positions, for SIMD
    Fast,
    /// Half the size, with positions rounded to 16 bits, for flash
    Compact,
}

/// The model, its pose, and the form of the answer.
#[derive(Args)]
pub(crate) struct Subject {
    /// The model file
    pub(crate) model: PathBuf,
    /// Write one JSON object a line
    #[arg(long)]
    pub(crate) json: bool,
    #[command(flatten)]
    pub(crate) reading: Reading,
    /// Pose the model by this animation [default: the first, if --time is given]
    #[arg(long, value_name = "NAME|INDEX", help_heading = "Pose")]
    pub(crate) animation: Option<String>,
    /// The moment of the animation [default: 0]
    #[arg(long, value_name = "SECONDS", value_parser = number, allow_hyphen_values = true, help_heading = "Pose")]
    pub(crate) time: Option<f32>,
}

/// What a query does not find.
#[derive(Args)]
#[command(next_help_heading = "What to leave out (each can be repeated)")]
pub(crate) struct Exclusions {
    /// Every node with this name, or else this index, and all that is under it
    #[arg(long, value_name = "NAME|INDEX", allow_hyphen_values = true)]
    pub(crate) hide: Vec<String>,
    /// What is behind the plane through a point; the normal points to what is kept
    #[arg(long, value_name = "PX,PY,PZ,NX,NY,NZ", value_parser = plane, allow_hyphen_values = true)]
    pub(crate) clip: Vec<ClipPlane>,
}

#[derive(Clone, Copy)]
pub(crate) struct ClipPlane {
    pub(crate) point: [f64; 3],
    pub(crate) normal: [f32; 3],
}

#[derive(Args)]
#[command(next_help_heading = "Camera (right-handed; what is not given frames the model)")]
pub(crate) struct Camera {
    /// Where the camera is
    #[arg(long, value_name = "X,Y,Z", value_parser = exact_coordinates::<3>, allow_hyphen_values = true)]
    pub(crate) eye: Option<[f64; 3]>,
    /// What it looks at
    #[arg(long, value_name = "X,Y,Z", value_parser = exact_coordinates::<3>, allow_hyphen_values = true)]
    pub(crate) target: Option<[f64; 3]>,
    /// Which way is up
    #[arg(long, value_name = "X,Y,Z", value_parser = exactly::<3>, allow_hyphen_values = true, default_value = "0,1,0")]
    pub(crate) up: [f32; 3],
    /// The vertical field of view
    #[arg(long, value_name = "DEGREES", value_parser = number, allow_hyphen_values = true, default_value = "45")]
    pub(crate) fov: f32,
    /// An orthographic view of this height
    #[arg(long, value_name = "HEIGHT", value_parser = number, allow_hyphen_values = true, conflicts_with = "fov")]
    pub(crate) ortho: Option<f32>,
    /// The distance to the near plane
    #[arg(long, value_name = "N", value_parser = number, allow_hyphen_values = true)]
    pub(crate) near: Option<f32>,
    /// The distance to the far plane, which may be inf
    #[arg(long, value_name = "F", allow_hyphen_values = true)]
    pub(crate) far: Option<f32>,
    /// The picture's size in pixels
    #[arg(long, value_name = "WxH", value_parser = size, default_value = "800x600")]
    pub(crate) size: [u32; 2],
}

fn lasso(text: &str) -> Result<Lasso, String> {
    match numbers(text)?.as_chunks() {
        (points, []) => Ok(Lasso(points.to_vec())),
        _ => Err("the last point has no y".into()),
    }
}

fn plane(text: &str) -> Result<ClipPlane, String> {
    let [px, py, pz, normal @ ..] = exact_coordinates::<6>(text)?;
    let (point, normal) = ([px, py, pz], normal.map(|value| value as f32));
    Plane::new([0.0; 3], normal).map_err(|error| error.to_string())?;
    Ok(ClipPlane { point, normal })
}

fn angle(text: &str) -> Result<f32, String> {
    let degrees = Some(number(text)?).filter(|degrees| (0.0..=180.0).contains(degrees));
    degrees.ok_or_else(|| "expected an angle from 0 to 180".into())
}

fn radius(text: &str) -> Result<f32, String> {
    let radius = number(text)?;
    Volume::sphere([0.0; 3], radius).map(|_| radius).map_err(|error| error.to_string())
}

fn source_file(path: PathBuf) -> Result<PathBuf, &'static str> {
    let is_known = path.extension().is_some_and(|end| end == "rs" || end == "h");
    is_known.then_some(path).ok_or("expected a file that ends in .rs or .h")
}

fn size(text: &str) -> Result<[u32; 2], String> {
    let side = |text: &str| text.trim().parse().ok().filter(|side| (1..=1 << 20).contains(side));
    let size = text
        .split_once(['x', 'X', '×'])
        .and_then(|(width, height)| Some([side(width)?, side(height)?]));
    size.ok_or_else(|| "expected a width and a height in pixels, such as 800x600".into())
}
