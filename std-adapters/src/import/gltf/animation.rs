//! From a glTF animation to a clip.

use std::collections::BTreeMap;
use std::ops::Range;

use super::data::Data;
use super::nodes;
use super::schema::{self, lookup};
use crate::animation::{Clip, Interpolation, Morph, Motion, Track};
use crate::error::{Result, at, error, refuse};
use crate::import::document::Node;
use crate::import::report::Report;
use crate::import::text::quote;

/// `holders` gives, for each node of the file, the `nodes` that hold its mesh.
pub(super) fn read(
    data: &Data<'_>,
    animation: &schema::Animation,
    nodes: &[Node],
    holders: &[Range<u32>],
    report: &mut Report<'_>,
) -> Result<Clip> {
    let (motions, morphs) = Default::default();
    let mut reader = Reader { data, nodes, holders, duration: 0.0, motions, morphs };
    for (index, channel) in animation.channels.iter().enumerate() {
        let sampler = lookup(&animation.samplers, "samplers", channel.sampler);
        let result = sampler.and_then(|sampler| reader.channel(&channel.target, sampler, report));
        at!(result, "channels[{index}]")?;
    }
    let motions = reader.motions.into_values().collect();
    let morphs = reader.morphs.into_values().collect();
    Ok(Clip::new(animation.name.clone(), reader.duration, motions, morphs))
}

struct Reader<'a> {
    data: &'a Data<'a>,
    nodes: &'a [Node],
    holders: &'a [Range<u32>],
    duration: f32,
    motions: BTreeMap<usize, Motion>,
    morphs: BTreeMap<usize, Morph>,
}

impl Reader<'_> {
    fn channel(
        &mut self,
        target: &schema::Target,
        sampler: &schema::Sampler,
        report: &mut Report<'_>,
    ) -> Result<()> {
        let data = self.data;
        let times = data.floats::<1>(sampler.input)?.into_flattened();
        if !times.is_sorted() {
            refuse!(Malformed, "the times in accessors[{}] run backwards", sampler.input);
        }
        let Some(&end) = times.last() else { return Ok(()) };
        self.duration = self.duration.max(end);

        match (target.node, target.path.as_str()) {
            (Some(node), "translation") => {
                self.motion(node)?.translation = Some(track::<3>(data, sampler, times, 3)?);
            }
            (Some(node), "rotation") => {
                self.motion(node)?.rotation = Some(track::<4>(data, sampler, times, 4)?);
            }
            (Some(node), "scale") => {
                self.motion(node)?.scale = Some(track::<3>(data, sampler, times, 3)?);
            }
            (Some(node), "weights") => {
                let nodes = lookup(self.holders, "nodes", node)?.clone();
                let first = nodes.clone().next().map(|first| &self.nodes[first as usize]);
                if let Some(width @ 1..) = first.map(|node| node.morph_weights.len()) {
                    let track = track::<1>(data, sampler, times, width)?;
                    self.morphs.insert(node, Morph { nodes, track });
                }
            }
            _ => report.skip("animation channels that do not target a node directly", 1),
        }
        Ok(())
    }

    fn motion(&mut self, node: usize) -> Result<&mut Motion> {
        let rest = nodes::rest_parts(lookup(&self.data.root.nodes, "nodes", node)?);
        let rest = at!(rest, "nodes[{node}]")?;
        let still =
            Motion { node: node as u32, rest, translation: None, rotation: None, scale: None };
        Ok(self.motions.entry(node).or_insert(still))
    }
}

/// A track of `width` numbers for each key, from an output of `N` for each element.
fn track<const N: usize>(
    data: &Data<'_>,
    sampler: &schema::Sampler,
    times: Vec<f32>,
    width: usize,
) -> Result<Track> {
    let interpolation = match sampler.interpolation.as_deref() {
        None | Some("LINEAR") => Interpolation::Linear,
        Some("STEP") => Interpolation::Step,
        Some("CUBICSPLINE") => Interpolation::CubicSpline,
        Some(other) => refuse!(Unsupported, "the interpolation {} is unknown", quote(other)),
    };
    let values = data.floats::<N>(sampler.output)?;
    let (keys, outputs) = (times.len(), values.len());
    Track::new(interpolation, times, values.into_flattened(), width)
        .ok_or_else(|| error!(Malformed, "{outputs} output values do not fit {keys} keyframes"))
}
