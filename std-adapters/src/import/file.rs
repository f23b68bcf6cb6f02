//! Reading from disk: regular files only, since a pipe or a device may never end.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use crate::error::{FileError, Result, refuse};

/// The whole of a file. Anything but a regular file is refused before it is opened.
pub(crate) fn read_regular_file(path: &Path) -> Result<Vec<u8>> {
    read_start(path, usize::MAX)
}

/// The first `limit` bytes of a regular file, or all of a shorter one.
pub(super) fn read_start(path: &Path, limit: usize) -> Result<Vec<u8>> {
    let metadata = fs::metadata(path).map_err(FileError::io)?;
    if metadata.is_dir() {
        refuse!(Io, "this is a folder, not a file");
    } else if !metadata.is_file() {
        refuse!(Io, "this is a pipe, socket or device, not a regular file");
    }

    let length = metadata.len().min(limit as u64);
    let mut bytes = Vec::new();
    if bytes.try_reserve_exact(length as usize).is_err() {
        refuse!(TooLarge, "there is not enough memory for the file's {length} bytes");
    }
    File::open(path)
        .and_then(|file| file.take(length).read_to_end(&mut bytes))
        .map_err(FileError::io)?;
    Ok(bytes)
}

/// Where to look for the files that a model names.
#[derive(Clone, Copy)]
pub(super) struct Folder<'a>(Option<&'a Path>);

impl<'a> Folder<'a> {
    pub(super) fn of(model: Option<&'a Path>) -> Self {
        Self(model.and_then(Path::parent))
    }

    /// The path of a file named by the model. The name must be relative; either slash will do.
    pub(super) fn locate(self, name: &str) -> Result<PathBuf> {
        let name = name.replace('\\', "/");
        let has_scheme_or_drive = name.split('/').next().is_some_and(|first| first.contains(':'));
        if name.starts_with('/') || has_scheme_or_drive {
            refuse!(Unsupported, "only relative paths are read, not absolute paths or URLs");
        }
        match self.0 {
            Some(folder) => Ok(folder.join(name)),
            None => refuse!(Io, "a model loaded from bytes has no folder to find this file in"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_regular_files_are_read() {
        let refusal = |path: &Path| read_regular_file(path).unwrap_err().to_string();
        assert!(refusal(&std::env::temp_dir()).contains("folder"));
        #[cfg(unix)]
        assert!(refusal(Path::new("/dev/null")).contains("not a regular file"));
    }

    #[test]
    fn only_relative_names_are_located() {
        let folder = Folder::of(Some(Path::new("models/a.gltf")));
        assert_eq!(folder.locate(r"data\a.bin").unwrap(), Path::new("models/data/a.bin"));
        for name in ["/a.bin", r"\\server\a.bin", r"C:\a.bin", "https://example.invalid/a.bin"] {
            assert!(folder.locate(name).is_err(), "{name}");
        }
        assert!(Folder::of(None).locate("a.bin").is_err());
    }
}
