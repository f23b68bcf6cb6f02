//! The models that are raced.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use raypick::{Loader, Model, Part, Triangle};
use raypick_testkit::Mesh;

use crate::skin::Skin;

pub(crate) struct Subject {
    pub(crate) name: String,
    /// All its triangles, as one mesh.
    pub(crate) mesh: Mesh,
    /// As its file has it, in however many parts.
    pub(crate) loaded: Model,
}

pub(crate) struct Subjects {
    /// At least one.
    pub(crate) rigid: Vec<Subject>,
    pub(crate) skinned: Vec<Skin>,
}

impl Subjects {
    pub(crate) fn new(files: &[PathBuf]) -> Result<Self> {
        if files.is_empty() {
            return Self::generated();
        }
        let (mut rigid, mut skinned, mut at_rest) = (Vec::new(), Vec::new(), Vec::new());
        for file in files {
            let asset = Loader::new().load(file)?;
            let subject = Subject::new(file, &asset.model);
            match Skin::read(&subject.name, file, asset)? {
                Some(skin) => {
                    skinned.push(skin);
                    at_rest.push(subject);
                }
                None => rigid.push(subject),
            }
        }
        Ok(Self { rigid: if rigid.is_empty() { at_rest } else { rigid }, skinned })
    }

    fn generated() -> Result<Self> {
        let blob = |thousands: usize| {
            let mesh = Mesh::blob(1000 * thousands);
            let loaded = raypick::from_triangles(&mesh.positions, &mesh.indices)?;
            Ok(Subject { name: format!("blob {thousands}k"), mesh, loaded })
        };
        let rigid = [1, 6, 70, 870].into_iter().map(blob).collect::<Result<_>>()?;
        Ok(Self { rigid, skinned: vec![Skin::limb()?] })
    }

    pub(crate) fn nearest_to(&self, triangles: usize) -> &Subject {
        let gap = |subject: &&Subject| subject.mesh.indices.len().abs_diff(triangles);
        self.rigid.iter().min_by_key(gap).expect("there is a subject")
    }

    pub(crate) fn largest(&self) -> &Subject {
        self.nearest_to(usize::MAX)
    }
}

impl Subject {
    fn new(file: &Path, model: &Model) -> Self {
        Self {
            name: file.file_stem().unwrap_or_default().to_string_lossy().into(),
            mesh: weld(model.parts().flat_map(in_source_order)),
            loaded: model.clone(),
        }
    }
}

pub(crate) fn in_source_order(part: Part<'_>) -> impl Iterator<Item = Triangle> + use<> {
    let mut triangles: Vec<_> = part.triangles().collect();
    triangles.sort_by_key(|(index, _)| *index);
    triangles.into_iter().map(|(_, triangle)| triangle)
}

/// Shares equal vertices, which is the peers' most compact input.
pub(crate) fn weld(triangles: impl Iterator<Item = Triangle>) -> Mesh {
    let (mut mesh, mut known) = (Mesh::default(), HashMap::new());
    for triangle in triangles {
        let indices = triangle.corners.map(|corner| {
            *known.entry(corner.to_array().map(f32::to_bits)).or_insert_with(|| {
                mesh.positions.push(corner);
                mesh.positions.len() as u32 - 1
            })
        });
        mesh.indices.push(indices);
    }
    mesh
}
