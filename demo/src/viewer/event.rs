//! What the user does, whatever the window system.

use raypick::glam::Vec2;

use super::{Method, Tool};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Event {
    /// To a place in the window, in pixels, or outside it.
    Move(Vec2),
    /// The cursor has left the window.
    Leave,
    Press {
        button: Button,
        shift: bool,
    },
    Release(Button),
    /// In notches, positive away from the user.
    Scroll(f32),
    Resize([usize; 2]),
    Command(Command),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Button {
    Left,
    Middle,
    Right,
}

/// What a key, or a click on the panel, asks for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Command {
    /// To pick parts with.
    Use(Method),
    Take(Tool),
    Toggle(Switch),
    /// As a drag by so many pixels would.
    Orbit(Vec2),
    Frame,
    NextClip,
    Deselect,
    /// Makes the selected parts invisible or, if there are none, the one under the cursor.
    Hide,
    /// The same for all the others.
    Isolate,
    ShowAll,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Switch {
    Spheres,
    Orthographic,
    /// A drag draws a lasso in place of a rectangle.
    Lasso,
    /// A drag paints.
    Brush,
    /// A region also selects the parts that it only touches.
    Crossing,
    /// A region leaves out what is occluded.
    Visible,
    Section,
    Play,
    Panel,
}
