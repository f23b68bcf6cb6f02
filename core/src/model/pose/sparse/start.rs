//! Choosing the branches of a sparse pose, and filling its buffer.

use super::super::visibility;
use super::{File, Home, ID_SHIFT, LAYERS, MAX_LEN, SparseUpdate, is_under, node, part, summary};
use crate::error::{Error, Result, ensure, require};
use crate::model::Model;
use crate::model::records::{JointRecord, NodeId, NodeRecord, PartRecord};

fn nodes(file: File<'_>, tops: &[NodeId]) -> impl Iterator<Item = u32> {
    NodeRecord::all(file).map(|it| it.ranked).filter(move |node| is_under(file, tops, *node))
}

fn parts(file: File<'_>, tops: &[NodeId]) -> impl Iterator<Item = u32> {
    let all = (0..).zip(PartRecord::all(file));
    all.filter_map(move |(id, part)| is_under(file, tops, part.node).then_some(id))
}

/// Where the states of the nodes start, and where they end.
fn layout(file: File<'_>, tops: &[NodeId]) -> Result<[usize; 2]> {
    const TOO_LARGE: Error = Error::TooLarge("a sparse pose holds at most 64 nodes and 64 parts");
    ensure(tops.len() <= MAX_LEN, TOO_LARGE)?;
    for &NodeId(top) in tops {
        NodeRecord::get(file, top).ok_or(Error::NoSuchNode(top))?;
    }
    let moves_skin = JointRecord::all(file).any(|joint| is_under(file, tops, joint.node));
    require(!moves_skin, "a joint of a skin needs a whole pose buffer")?;
    let (nodes, parts) = (nodes(file, tops).count(), parts(file, tops).count());
    ensure(nodes.max(parts) <= MAX_LEN, TOO_LARGE)?;
    let nodes_at = summary::LEN + parts * part::LEN;
    Ok([nodes_at, nodes_at + nodes * node::LEN])
}

impl<B: AsRef<[u8]>> Model<B> {
    /// The number of bytes of a [sparse pose buffer](crate::Scene::set_sparse_pose_buffer) for
    /// these nodes and all that are under them: 252, and 100 for each node and 132 for each part.
    ///
    /// # Errors
    /// If there is no such node, one is a joint of a skin, or they come to more than 64 nodes or
    /// 64 parts.
    pub fn sparse_pose_len(&self, nodes: &[NodeId]) -> Result<usize> {
        layout(self.file(), nodes).map(|[_, end]| end)
    }
}

/// Fills a buffer with some branches at rest, for an instance on these layers.
pub(crate) fn start_sparse_pose(
    file: File<'_>,
    tops: &[NodeId],
    buffer: &mut [u8],
    layers: u32,
) -> Result<()> {
    let ([nodes_at, needed], given) = (layout(file, tops)?, buffer.len());
    let buffer = buffer.get_mut(..needed).ok_or(Error::BufferSize { needed, given })?;
    buffer.fill(0);
    summary::NODES_AT.set(buffer, nodes_at as u32);
    summary::PALETTE_AT.set(buffer, needed as u32);
    LAYERS.set(buffer, layers);
    let pose = SparseUpdate::new(file, buffer).ok_or(Error::NoPoseBuffer)?;
    let rest = pose.rest();
    for (id, state) in nodes(file, tops).zip(pose.nodes.iter_mut()) {
        *state = *rest.node(NodeId(id))?;
        node::FLAGS.set(state, id << ID_SHIFT);
    }
    for (id, state) in parts(file, tops).zip(pose.parts.iter_mut()) {
        *state = *rest.part(id).ok_or(Error::NoSuchPart(id))?.0;
        let sphere = Home::File.sphere(state);
        Home::Buffer.set_sphere(state, &sphere);
        visibility::start(state, layers);
        part::SLOT.set(state, id);
    }
    Ok(())
}
