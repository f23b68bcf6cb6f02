//! Telling the format of a file: by its content first, and by its extension where that fails.

use std::borrow::Cow;
use std::path::Path;

use super::stl;
use super::text::{self, Lines, Words, is_any};
use crate::error::{FileError, Result, error, refuse};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Format {
    Gltf,
    Obj,
    Ply,
    BinaryStl,
    TextStl,
    ThreeMf,
}

/// A format that people will try, and that has a name worth telling them.
struct Foreign {
    name: &'static str,
    extensions: &'static [&'static str],
    /// Bytes that such a file starts with.
    magic: &'static [&'static [u8]],
}

#[rustfmt::skip]
const FOREIGN: &[Foreign] = &[
    Foreign { name: "FBX", extensions: &["fbx"], magic: &[b"Kaydara FBX", b"; FBX"] },
    Foreign { name: "STEP", extensions: &["step", "stp"], magic: &[b"ISO-10303-21"] },
    Foreign { name: "IGES", extensions: &["iges", "igs"], magic: &[] },
    Foreign { name: "COLLADA", extensions: &["dae"], magic: &[] },
    Foreign { name: "Blender (.blend)", extensions: &["blend"], magic: &[b"BLENDER"] },
    Foreign { name: "USD", extensions: &["usd", "usdc", "usdz"], magic: &[b"PXR-USDC", b"#usda"] },
    Foreign { name: "3D Studio", extensions: &["3ds", "max"], magic: &[] },
    Foreign { name: "VRML or X3D", extensions: &["wrl", "x3d"], magic: &[b"#VRML"] },
    Foreign { name: "OFF", extensions: &["off"], magic: &[b"OFF\n", b"OFF\r"] },
    Foreign { name: "bare Draco", extensions: &["drc"], magic: &[b"DRACO"] },
];

/// The format, and the content that its reader expects: text comes as UTF-8 or Latin-1, unmarked.
pub(super) fn detect<'a>(bytes: &'a [u8], path: Option<&Path>) -> Result<(Format, Cow<'a, [u8]>)> {
    if bytes.starts_with(b"glTF") {
        return Ok((Format::Gltf, bytes.into()));
    }
    // The header of a binary STL may hold anything, so only its size gives it away.
    let stl_excess = stl::excess_bytes(bytes);
    if stl_excess == Some(0) {
        return Ok((Format::BinaryStl, bytes.into()));
    }

    let extension = path.and_then(Path::extension).unwrap_or_default().as_encoded_bytes();
    // A zip archive has its files' names in plain text.
    let has_model_part = || memchr::memmem::find(bytes, b".model").is_some();
    if bytes.starts_with(b"PK\x03\x04") && (is_any(extension, &["3mf"]) || has_model_part()) {
        return Ok((Format::ThreeMf, bytes.into()));
    }

    let content = text::decode(bytes);
    let start = content.trim_ascii_start();
    check_signature(start, extension)?;

    // A binary STL has zeros in its count and first triangle. One stray zero is forgiven in text,
    // unless the count would also fit the file.
    let zeros = start.iter().take(stl::HEADER_SIZE + 50).filter(|&&byte| byte == 0).count();
    let is_text = zeros == 0 || zeros == 1 && stl_excess.is_none();
    let format = match by_keyword(start) {
        Some(Format::Ply) => Format::Ply,
        Some(format) if is_text => format,
        _ if stl_excess.is_some_and(|excess| excess < 50) => Format::BinaryStl,
        _ if !is_text && is_any(extension, &["stl"]) => Format::BinaryStl,
        Some(Format::TextStl) => Format::BinaryStl,
        Some(format) => format,
        None => by_extension(extension)?,
    };
    Ok((format, if format == Format::BinaryStl { bytes.into() } else { content }))
}

/// Refuses what is plainly something else.
fn check_signature(start: &[u8], extension: &[u8]) -> Result<()> {
    let head = &start[..start.len().min(4096)];
    let mentions = |word: &[u8]| memchr::memmem::find(head, word).is_some();
    let is_marked = |format: &&Foreign| format.magic.iter().any(|magic| head.starts_with(magic));
    if let Some(format) = FOREIGN.iter().find(is_marked) {
        return Err(foreign(format.name));
    }
    let is_archive = head.starts_with(b"PK\x03\x04") || head.starts_with(b"\x1f\x8b\x08");
    match head {
        [] => refuse!(Malformed, "the file is empty"),
        _ if head.starts_with(b"version https://git-lfs") => {
            refuse!(Malformed, "this is a Git LFS pointer, not the model; run `git lfs pull`")
        }
        [b'<', ..] if mentions(b"<COLLADA") => Err(foreign("COLLADA")),
        [b'<', ..] if mentions(b"<html") || mentions(b"<HTML") => {
            refuse!(Malformed, "this is a web page (HTML), not a model; download the raw file")
        }
        _ if is_archive => Err(foreign_by_extension(extension).unwrap_or_else(|| {
            error!(Unsupported, "this is a zip or gzip archive; unpack it first")
        })),
        _ => Ok(()),
    }
}

/// Looks for a telling first word in the first lines that are not blank or comments.
fn by_keyword(text: &[u8]) -> Option<Format> {
    let mut keywords = Lines::new(text).filter_map(|line| Words::new(line).next()).peekable();
    match *keywords.peek()? {
        [b'{', ..] => return Some(Format::Gltf),
        word if is_any(word, &["ply"]) => return Some(Format::Ply),
        word if is_any(word, &["solid"]) => return Some(Format::TextStl),
        _ => {}
    }
    keywords.take(32).find_map(|word| {
        let is_obj = is_any(word, &["v", "vn", "vt", "mtllib"]);
        let is_stl = is_any(word, &["facet"]);
        is_obj.then_some(Format::Obj).or(is_stl.then_some(Format::TextStl))
    })
}

fn by_extension(extension: &[u8]) -> Result<Format> {
    match &extension.to_ascii_lowercase()[..] {
        b"gltf" => Ok(Format::Gltf),
        b"obj" => Ok(Format::Obj),
        b"ply" => Ok(Format::Ply),
        b"stl" => Ok(Format::TextStl),
        b"3mf" => refuse!(Malformed, "byte 0: a 3MF file is a zip archive, but this is not"),
        b"glb" => refuse!(Malformed, "byte 0: a GLB file starts with \"glTF\", but this does not"),
        _ => Err(foreign_by_extension(extension).unwrap_or_else(|| {
            error!(Unsupported, "the format is not recognised; use glTF, GLB, OBJ, STL, PLY or 3MF")
        })),
    }
}

fn foreign_by_extension(extension: &[u8]) -> Option<FileError> {
    FOREIGN.iter().find(|format| is_any(extension, format.extensions)).map(|f| foreign(f.name))
}

fn foreign(name: &str) -> FileError {
    error!(
        Unsupported,
        "{name} files are not supported; export as glTF (.glb), OBJ, STL, PLY or 3MF"
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    fn detected(bytes: &[u8], name: &str) -> Result<Format> {
        detect(bytes, Some(Path::new(name))).map(|(format, _)| format)
    }

    #[test]
    fn content_outweighs_the_extension() {
        assert_eq!(detected(b"# note\no cube\nv 0 0 0", "a.stl"), Ok(Format::Obj));
        assert_eq!(detected(b"\n  SOLID cube", "a.obj"), Ok(Format::TextStl));
        assert_eq!(detected(b"ply\r\n", "a"), Ok(Format::Ply));
        assert_eq!(detected(b"\xef\xbb\xbf{}", "a.glb"), Ok(Format::Gltf));
        assert_eq!(detected(b"# nothing yet", "A.OBJ"), Ok(Format::Obj));
    }

    #[test]
    fn other_things_are_named() {
        for (bytes, name, said) in [
            (&b"Kaydara FBX Binary  \0"[..], "a.obj", "FBX files are not supported; export"),
            (b"ISO-10303-21;", "a", "STEP"),
            (b"<?xml version=\"1.0\"?><COLLADA>", "a", "COLLADA"),
            (b"<model>", "a.3mf", "zip archive"),
            (b"PK\x03\x04", "a.stl", "archive"),
            (b"\x28\xb5\x2f\xfd", "a.blend", "Blender"),
            (b"<!DOCTYPE html><html>", "a.glb", "web page"),
            (b"version https://git-lfs.github.com/spec/v1", "a.glb", "LFS"),
            (b" \n", "a.obj", "empty"),
            (b"hello", "a.txt", "not recognised"),
        ] {
            let message = detected(bytes, name).unwrap_err().to_string();
            assert!(message.contains(said), "{message}");
        }
    }
}
