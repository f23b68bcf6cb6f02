//! Writing `.rpk` files.

use std::io::{self, Write};
use std::path::Path;

use crate::{FileError, Model};

/// Writes a model as an `.rpk` file. It goes to a temporary file first and is then renamed, so a
/// failure leaves whatever was at `path` as it was.
///
/// In a `build.rs`, to bake a model for firmware:
///
/// ```no_run
/// let robot = raypick::Loader::new().layout(raypick::Layout::Compact).load("robot.glb")?;
/// raypick::save(&robot.model, std::env::var("OUT_DIR")? + "/robot.rpk")?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If the file cannot be written, or `path` is there and is not a regular file.
pub fn save(model: &Model<impl AsRef<[u8]>>, path: impl AsRef<Path>) -> Result<(), FileError> {
    let path = path.as_ref();
    replace(path, model.as_bytes()).map_err(|error| FileError::io(error).in_file(path))
}

pub(crate) fn replace(path: &Path, contents: &[u8]) -> io::Result<()> {
    // A link stays a link, and a device is never renamed over.
    let path = path.canonicalize().unwrap_or_else(|_| path.into());
    let old = path.metadata().ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return Err(io::Error::other("it is not a regular file"));
    }
    let folder =
        path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let mut file =
        tempfile::Builder::new().make_in(folder, |name| std::fs::File::create_new(name))?;
    file.write_all(contents)?;
    if let Some(old) = old {
        file.as_file().set_permissions(old.permissions())?;
    }
    file.as_file().sync_all()?;
    file.persist(path)?;
    Ok(())
}
