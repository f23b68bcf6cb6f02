//! The two kinds of URI that a buffer may have: embedded data, and a relative path.

use std::path::PathBuf;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use percent_encoding::percent_decode_str;

use crate::error::{FileError, Result, error, refuse};
use crate::import::file::Folder;
use crate::import::text::string;

/// Decodes what follows `data:`.
pub(super) fn embedded_bytes(data: &str) -> Result<Vec<u8>> {
    let Some((media_type, payload)) = data.split_once(',') else {
        refuse!(Malformed, "the data URI has no comma");
    };
    if !media_type.ends_with(";base64") {
        return Ok(unescape(payload));
    }
    let decode = |base64: &[u8]| STANDARD_NO_PAD.decode(base64);
    decode(payload.trim_end_matches('=').as_bytes())
        .or_else(|_| {
            let mut plain = unescape(payload);
            plain.retain(|&byte| byte != b'=' && !byte.is_ascii_whitespace());
            decode(&plain)
        })
        .map_err(|fault| error!(Malformed, "the data URI is not valid base64: {fault}"))
}

/// The canonical path of the file. Not every exporter escapes names, so both readings are tried.
pub(super) fn file_path(uri: &str, folder: Folder<'_>) -> Result<PathBuf> {
    let find = |name: &str| folder.locate(name)?.canonicalize().map_err(FileError::io);
    find(&string(&unescape(uri))).or_else(|error| find(uri).map_err(|_| error))
}

fn unescape(text: &str) -> Vec<u8> {
    percent_decode_str(text).collect()
}
