//! Instances, nodes and parts that are invisible, or on layers of their own.

use std::collections::BTreeMap;

use raypick_core::FixedScene;
use raypick_testkit::Random;

use crate::support::pose_buffer;
use crate::support::reference::PartKey;

/// The layers that each part is found on. An invisible one is on none.
pub(super) type Layers = BTreeMap<PartKey, u32>;

/// Puts instance `n` on layer `n`, and makes so many changes. No node of these models that has
/// parts has more under it.
pub(super) fn set<const N: usize>(
    scene: &mut FixedScene<'static, N>,
    random: &mut Random,
    changes: usize,
) -> Layers {
    let (mut layers, mut parts, mut invisible) = (Layers::new(), Vec::new(), Vec::new());
    for id in scene.instances().map(|it| it.id()).collect::<Vec<_>>() {
        scene.set_layers(id, 1 << id.index()).unwrap();
        for part in scene.instance(id).unwrap().parts() {
            let key = (id, part.node().0, part.primitive());
            layers.insert(key, 1 << id.index());
            parts.push((key, part.id(), part.node()));
        }
    }
    for _ in 0..changes {
        let (key @ (id, ..), part, node) = parts[random.below(parts.len())];
        let (own, choice) = (1 << random.below(4), random.below(9));
        let change = |scene: &mut FixedScene<'static, N>| match choice {
            0 | 1 => scene.set_part_layers(id, part, own),
            2 | 3 => scene.set_node_layers(id, node, own),
            4 | 5 => scene.set_part_visible(id, part, false),
            6 | 7 => scene.set_node_visible(id, node, false),
            _ => scene.set_visible(id, false),
        };
        if change(scene).is_err() {
            let buffer = pose_buffer(*scene.instance(id).unwrap().model());
            scene.set_pose_buffer(id, buffer).unwrap();
            change(scene).unwrap();
        }
        let is_changed = |other: &PartKey| match choice {
            0 | 1 | 4 | 5 => *other == key,
            2 | 3 | 6 | 7 => (other.0, other.1) == (id, node.0),
            _ => other.0 == id,
        };
        for (other, layers) in layers.iter_mut().filter(|(other, _)| is_changed(other)) {
            if choice < 4 { *layers = own } else { invisible.push(*other) }
        }
    }
    layers.extend(invisible.into_iter().map(|part| (part, 0)));
    layers
}
