//! Dropping from each skin the joints that move no vertex. Exporters list a whole skeleton in every
//! skin, and each joint costs 100 bytes of the file and 48 of a pose. Their nodes stay.

use crate::import::document::{Document, Joint};

/// The joints that remain keep their order, so vertices are posed to the same bits.
pub(crate) fn drop_unused(document: &mut Document) {
    let Some(skin_of) = skin_of_each_mesh(document) else { return };
    let Document { meshes, skins, .. } = document;
    let mut is_used: Vec<_> = skins.iter().map(|skin| vec![false; skin.len()]).collect();
    for (mesh, skin) in meshes.iter().zip(&skin_of) {
        let Some(skin) = *skin else { continue };
        for (&joint, _) in mesh.joints.iter().zip(&mesh.weights).filter(|(_, w)| **w != 0.0) {
            // Baking reports a joint that is out of range.
            let Some(is_used) = is_used[skin].get_mut(usize::from(joint)) else { return };
            *is_used = true;
        }
    }

    let renumber = |(skin, is_used): (&mut Vec<Joint>, &Vec<bool>)| -> Vec<_> {
        let old = std::mem::take(skin).into_iter().zip(is_used);
        let new_index = |(joint, is_used): (Joint, &bool)| {
            skin.extend(is_used.then_some(joint));
            skin.len().saturating_sub(1) as u16
        };
        old.map(new_index).collect()
    };
    let new_indices: Vec<_> = skins.iter_mut().zip(&is_used).map(renumber).collect();
    for (mesh, skin) in meshes.iter_mut().zip(skin_of) {
        let Some(skin) = skin else { continue };
        for joint in &mut mesh.joints {
            *joint = new_indices[skin].get(usize::from(*joint)).copied().unwrap_or(0);
        }
    }
}

/// `None` unless each mesh that has joints is always placed with the same skin.
fn skin_of_each_mesh(Document { nodes, meshes, .. }: &Document) -> Option<Vec<Option<usize>>> {
    let mut skin_of = vec![None; meshes.len()];
    for node in nodes {
        let placed = node.meshes.clone().map(|mesh| mesh as usize);
        for mesh in placed.filter(|mesh| !meshes[*mesh].joints.is_empty()) {
            let skin = node.skin? as usize;
            (*skin_of[mesh].get_or_insert(skin) == skin).then_some(())?;
        }
    }
    let has_its_skin = meshes.iter().zip(&skin_of).all(|(m, s)| m.joints.is_empty() || s.is_some());
    has_its_skin.then_some(skin_of)
}
