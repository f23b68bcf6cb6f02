//! What the viewer's thread is told.

use crate::viewer::Event;

pub(super) enum Input {
    Event(Event),
    /// The window has been uncovered, and needs its picture again.
    #[cfg(target_os = "linux")]
    Exposed,
    Quit,
}
