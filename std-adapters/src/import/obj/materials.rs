//! The diffuse colours of an OBJ file's `.mtl` libraries. Nothing here can fail a load.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use crate::error::{FileError, Result};
use crate::import::color;
use crate::import::file::{Folder, read_start};
use crate::import::report::Report;
use crate::import::text::{self, Decimals, Lines, Words, is_any, quote};

const MAX_LIBRARY_SIZE: usize = 64 << 20;

#[derive(Default)]
pub(super) struct Materials {
    /// A material gets its number when first named, which may be before its library is read.
    numbers: HashMap<String, usize>,
    names: Vec<String>,
    colors: HashMap<usize, [u8; 4]>,
    selected: Option<usize>,
    libraries: HashSet<PathBuf>,
}

impl Materials {
    pub(super) fn select(&mut self, name: String) {
        self.selected = Some(self.number(name));
    }

    pub(super) fn name(&self, material: usize) -> &str {
        &self.names[material]
    }

    pub(super) fn selected(&self) -> Option<usize> {
        self.selected
    }

    pub(super) fn color(&self, material: usize) -> Option<[u8; 4]> {
        self.colors.get(&material).copied()
    }

    /// `names` is either one file name that holds spaces or several that hold none.
    pub(super) fn load(&mut self, names: &str, folder: Folder<'_>, report: &mut Report<'_>) {
        let Err(error) = self.load_library(names.trim_matches('"'), folder) else { return };
        if names.split(' ').filter(|name| self.load_library(name, folder).is_ok()).count() == 0 {
            report.warn(format_args!("no colours from {}: {error}", quote(names)));
        }
    }

    fn load_library(&mut self, name: &str, folder: Folder<'_>) -> Result<()> {
        let path = folder.locate(name)?.canonicalize().map_err(FileError::io)?;
        if self.libraries.insert(path.clone()) {
            self.parse(&text::decode(&read_start(&path, MAX_LIBRARY_SIZE)?));
        }
        Ok(())
    }

    fn parse(&mut self, library: &[u8]) {
        let mut material = None;
        for mut words in Lines::new(library).map(Words::new) {
            let keyword = words.next().unwrap_or_default();
            if is_any(keyword, &["newmtl"]) {
                material = Some(self.number(words.name()));
            } else if is_any(keyword, &["kd"]) {
                self.colors.extend(material.zip(diffuse(words)));
            }
        }
    }

    fn number(&mut self, name: String) -> usize {
        *self.numbers.entry(name).or_insert_with_key(|name| {
            self.names.push(name.clone());
            self.names.len() - 1
        })
    }
}

/// The arguments of `Kd`: three channels, or one for grey.
fn diffuse(words: Words<'_>) -> Option<[u8; 4]> {
    let mut channels =
        words.map_while(|word| Decimals::default().parse(word).ok().map(|x| x as f32));
    let red = channels.next()?;
    let mut next = || channels.next().unwrap_or(red);
    Some(color::from_srgb([red, next(), next(), 1.0]))
}
