//! The command line.

use std::path::PathBuf;

use clap::error::ErrorKind;
use clap::{CommandFactory, Parser};

use crate::stage::Arrangement;
use crate::steps::{Steps, pixel};
use crate::viewer::{Event, Method, Switch};

const LONGEST_SIDE: usize = 8192;

/// A 3D viewer that shows each of raypick's ways to pick. Its panel lists the keys.
#[derive(Parser)]
#[command(name = "raypick-demo", version)]
pub(crate) struct Args {
    /// glTF, GLB, OBJ, STL, PLY, 3MF or .rpk files, in place of the built-in scene
    #[arg(value_name = "MODEL")]
    pub(crate) models: Vec<PathBuf>,
    /// Write a picture, and open no window
    #[arg(long, value_name = "FILE.png", value_parser = png_path)]
    pub(crate) screenshot: Option<PathBuf>,
    /// Start with the cursor on this pixel
    #[arg(long, value_name = "X,Y", value_parser = pixel, allow_hyphen_values = true)]
    pub(crate) cursor: Option<[usize; 2]>,
    /// First press these keys, click at X,Y and drag along X,Y:X,Y. A + before a click or a drag is
    /// Shift, and a : after it keeps the button down
    #[arg(long, value_name = "STEP ...", value_parser = Steps::parse)]
    pub(crate) steps: Option<Steps>,
    /// The size of the window or the picture
    #[arg(long, value_name = "WxH", default_value = "960x600", value_parser = size)]
    pub(crate) size: [usize; 2],
    /// How to pick [default: exact]
    #[arg(long)]
    pub(crate) method: Option<Method>,
    /// Show the bounding spheres
    #[arg(long)]
    spheres: bool,
    /// Use an orthographic camera
    #[arg(long)]
    ortho: bool,
    /// Start with animations paused
    #[arg(long)]
    paused: bool,
    /// Leave out the panel
    #[arg(long)]
    no_panel: bool,
    #[command(flatten)]
    pub(crate) arrangement: Arrangement,
    /// Print what is hovered and selected whenever that changes
    #[arg(long)]
    pub(crate) log: bool,
    /// Orbit once as fast as possible, and print the frame rate
    #[arg(long, conflicts_with = "screenshot")]
    pub(crate) frame_rate: bool,
}

impl Args {
    /// Exits with a message if they make no sense.
    pub(crate) fn read() -> Self {
        let args = Self::parse();
        let [width, height] = args.size;
        let refuse = |flag: &str, x: usize, y: usize| {
            if x >= width || y >= height {
                let message =
                    format!("{flag} {x},{y} is outside the picture, which is {width}x{height}");
                Self::command().error(ErrorKind::ValueValidation, message).exit();
            }
        };
        args.cursor.into_iter().for_each(|[x, y]| refuse("--cursor", x, y));
        for event in args.steps.iter().flat_map(|steps| &steps.0) {
            if let Event::Move(to) = event {
                refuse("--steps", to.x as usize, to.y as usize);
            }
        }
        args
    }

    /// Those that start on.
    pub(crate) fn switches(&self) -> Vec<Switch> {
        let switches = [
            (Switch::Spheres, self.spheres),
            (Switch::Orthographic, self.ortho),
            (Switch::Play, !self.paused),
            (Switch::Panel, !self.no_panel),
        ];
        switches.into_iter().filter_map(|(switch, is_on)| is_on.then_some(switch)).collect()
    }
}

/// Insisting on the extension keeps `--screenshot model.glb` from destroying a model.
fn png_path(text: &str) -> Result<PathBuf, &'static str> {
    let is_png = text.to_ascii_lowercase().ends_with(".png");
    is_png.then(|| text.into()).ok_or("the picture's name must end in .png")
}

fn size(text: &str) -> Result<[usize; 2], String> {
    let side =
        |word: &str| word.trim().parse().ok().filter(|side| (1..=LONGEST_SIDE).contains(side));
    let size = text.split_once(['x', 'X', '×']).and_then(|(x, y)| Some([side(x)?, side(y)?]));
    size.ok_or(format!("expected a width and a height from 1 to {LONGEST_SIDE}, such as 960x600"))
}
