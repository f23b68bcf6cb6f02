//! 3MF: the core specification, with the Production extension's several model parts.
//!
//! Each build item is a node, and each component is a child of its object's node.

mod model;
mod package;
mod resources;
#[cfg(test)]
mod tests;
mod xml;

use std::ops::Range;

use glam::DAffine3;
use raypick_core::glam::Affine3;

use self::resources::{Link, Resources};
use super::Options;
use super::document::{Document, Mesh, Node};
use super::limits::{self, Budget};
use super::origin::{self, Placement};
use super::report::Report;
use crate::error::Result;

pub(super) fn read(
    bytes: &[u8],
    budget: &Budget,
    options: Options,
    report: &mut Report<'_>,
) -> Result<Document> {
    let Resources { unit, build, objects, node_count } = resources::read(bytes, budget, report)?;
    limits::NODES.check(node_count)?;
    budget.charge(node_count, limits::BYTES_PER_NODE)?;

    let mut document = Document { unit: Some(unit), ..Document::default() };
    let mut shapes = Vec::new();
    for (space, (object, components)) in (0..).zip(objects) {
        let (start, mut name) = (document.meshes.len() as u32, String::new());
        budget.charge(2, size_of::<Mesh>())?;
        object.vertices.into_meshes(vec![object.part], options, |own_name, meshes| {
            name = own_name;
            document.meshes.extend(meshes.into_iter().map(|mesh| Mesh { space, ..mesh }));
        })?;
        shapes.push(Shape { name, meshes: start..document.meshes.len() as u32, components });
    }
    limits::TRIANGLES.check(document.meshes.iter().map(Mesh::triangle_count).sum())?;

    let exact = place(&build, &shapes, budget, &mut document.nodes)?;
    let placement = Placement { exact: &exact, ..Placement::AS_IT_IS };
    origin::settle(&mut document, &placement, options.recenter, report);
    Ok(document)
}

/// An object, once its mesh is in the document.
struct Shape {
    name: String,
    meshes: Range<u32>,
    components: Vec<Link>,
}

/// Makes the nodes, depth first, and returns their transforms unrounded. A component that has no
/// name takes that of the object it is in.
fn place(
    build: &[Link],
    shapes: &[Shape],
    budget: &Budget,
    nodes: &mut Vec<Node>,
) -> Result<Vec<DAffine3>> {
    let mut exact = Vec::new();
    let mut pending = Vec::from_iter(build.iter().rev().map(|item| (item, None::<u32>)));
    while let Some((link, parent)) = pending.pop() {
        let Shape { name, meshes, components } = &shapes[link.object];
        let name = parent.filter(|_| name.is_empty()).map_or(name, |it| &nodes[it as usize].name);
        budget.charge(name.len(), 1)?;
        pending.extend(components.iter().rev().map(|it| (it, Some(nodes.len() as u32))));
        let transform = Affine3::from_cols_array(&link.transform.to_cols_array().map(|x| x as f32));
        let (name, meshes) = (name.clone(), meshes.clone());
        nodes.push(Node { name, parent, transform, meshes, ..Node::default() });
        exact.push(link.transform);
    }
    Ok(exact)
}
