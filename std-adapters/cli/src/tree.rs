//! The hierarchy of a model's nodes, for `raypick info --tree`.

use std::io::{self, Write};

use raypick::Model;
use serde::Serialize;

use crate::text::{count, printable};

/// Deeper nodes are indented no further, and say how deep they are.
const MAX_INDENT: usize = 32;

#[derive(Serialize)]
pub(crate) struct NodeRecord<'a> {
    node: u32,
    name: &'a str,
    parent: Option<u32>,
    depth: usize,
    /// Its own, without those of the nodes under it.
    parts: usize,
    triangles: usize,
}

/// Every node, each followed by those under it.
pub(crate) fn depth_first(model: &Model) -> Vec<NodeRecord<'_>> {
    let mut sizes = vec![(0, 0); model.nodes().len()];
    for part in model.parts() {
        let (parts, triangles) = &mut sizes[part.node().0 as usize];
        (*parts, *triangles) = (*parts + 1, *triangles + part.triangle_count() as usize);
    }
    let (mut children, mut waiting) = (vec![Vec::new(); sizes.len()], Vec::new());
    for node in model.nodes() {
        match node.parent() {
            Some(parent) => children[parent.0 as usize].push(node),
            None => waiting.push((node, 0)),
        }
    }
    waiting.reverse();
    let mut records = Vec::new();
    while let Some((node, depth)) = waiting.pop() {
        let (index, parent) = (node.id().0, node.parent().map(|parent| parent.0));
        let (parts, triangles) = sizes[index as usize];
        records.push(NodeRecord {
            node: index,
            name: node.name(),
            parent,
            depth,
            parts,
            triangles,
        });
        waiting.extend(children[index as usize].iter().rev().map(|child| (*child, depth + 1)));
    }
    records
}

pub(crate) fn write(out: &mut impl Write, nodes: &[NodeRecord<'_>]) -> io::Result<()> {
    for &NodeRecord { node, name, depth, parts, triangles, .. } in nodes {
        let name = if name.is_empty() { "(no name)".into() } else { printable(name) };
        write!(out, "{:1$}{name} (node {node}", "", 2 * depth.min(MAX_INDENT))?;
        if depth > MAX_INDENT {
            write!(out, ", depth {depth}")?;
        }
        match parts {
            0 => writeln!(out, ")")?,
            _ => writeln!(out, "): {}, {}", count(parts, "part"), count(triangles, "triangle"))?,
        }
    }
    Ok(())
}
