//! From a glTF animation to a clip.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use raypick_core::keyframes::{ClipData, Interpolation, MorphRecord, MotionRecord, TrackRecord};

use super::data::Data;
use super::nodes;
use super::schema::{self, lookup};
use crate::animation::Clip;
use crate::error::{Result, at, refuse};
use crate::import::document::Node;
use crate::import::report::Report;
use crate::import::text::quote;
use crate::import::{Keyframes, limits};

/// `holders` gives, for each node of the file, the `nodes` that hold its mesh.
pub(super) fn read(
    data: &Data<'_>,
    animation: &schema::Animation,
    nodes: &[Node],
    holders: &[Range<u32>],
    keyframes: Keyframes,
    report: &mut Report<'_>,
) -> Result<Clip> {
    let (motions, morphs, pool) = Default::default();
    let mut reader =
        Reader { data, nodes, holders, keyframes, duration: 0.0, motions, morphs, pool };
    for (index, channel) in animation.channels.iter().enumerate() {
        let sampler = lookup(&animation.samplers, "samplers", channel.sampler);
        let result = sampler.and_then(|sampler| reader.channel(&channel.target, sampler, report));
        at!(result, "channels[{index}]")?;
    }
    limits::KEYFRAME_NUMBERS.check(reader.pool.floats.len())?;
    Ok(Clip::new(&ClipData {
        name: &animation.name,
        duration: reader.duration,
        motions: &Vec::from_iter(reader.motions.into_values()),
        morphs: &Vec::from_iter(reader.morphs.into_values()),
        floats: &reader.pool.floats,
    }))
}

struct Reader<'a> {
    data: &'a Data<'a>,
    nodes: &'a [Node],
    holders: &'a [Range<u32>],
    keyframes: Keyframes,
    duration: f32,
    /// Both by their first node.
    motions: BTreeMap<u32, MotionRecord>,
    morphs: BTreeMap<u32, MorphRecord>,
    pool: Pool,
}

impl Reader<'_> {
    fn channel(
        &mut self,
        target: &schema::Target,
        sampler: &schema::Sampler,
        report: &mut Report<'_>,
    ) -> Result<()> {
        let times = self.data.floats::<1>(sampler.input)?.into_flattened();
        if !times.is_sorted() {
            refuse!(Malformed, "the times in accessors[{}] run backwards", sampler.input);
        }
        let Some(&end) = times.last() else { return Ok(()) };
        self.duration = self.duration.max(end);

        match (target.node, target.path.as_str()) {
            (Some(node), "translation") => {
                self.motion(node)?.tracks[0] = self.track::<3>(sampler, &times, 3)?;
            }
            (Some(node), "rotation") => {
                self.motion(node)?.tracks[1] = self.track::<4>(sampler, &times, 4)?;
            }
            (Some(node), "scale") => {
                self.motion(node)?.tracks[2] = self.track::<3>(sampler, &times, 3)?;
            }
            (Some(node), "weights") => {
                let Range { start, end } = *lookup(self.holders, "nodes", node)?;
                let first = (start..end).next().map(|first| &self.nodes[first as usize]);
                if let Some(width @ 1..) = first.map(|node| node.morph_weights.len()) {
                    let (track, weights) = (self.track::<1>(sampler, &times, width)?, width as u32);
                    self.morphs.insert(start, MorphRecord { start, end, weights, track });
                }
            }
            _ => report.skip("animation channels that do not target a node directly", 1),
        }
        Ok(())
    }

    /// A property keeps its value at rest until it is given a track.
    fn motion(&mut self, node: usize) -> Result<&mut MotionRecord> {
        let rest = nodes::rest_parts(lookup(&self.data.root.nodes, "nodes", node)?);
        let (rest, node) = (at!(rest, "nodes[{node}]")?, node as u32);
        let parts: [&[f32]; 3] =
            [&rest.translation.to_array(), &rest.rotation.to_array(), &rest.scale.to_array()];
        let fixed = |value| TrackRecord {
            interpolation: 0,
            keys: 0,
            times: 0,
            values: self.pool.add(value),
        };
        Ok(self.motions.entry(node).or_insert(MotionRecord { node, tracks: parts.map(fixed) }))
    }

    /// A track of `width` numbers for each key, from an output of `N` for each element.
    fn track<const N: usize>(
        &mut self,
        sampler: &schema::Sampler,
        times: &[f32],
        width: usize,
    ) -> Result<TrackRecord> {
        let interpolation = match sampler.interpolation.as_deref() {
            None | Some("LINEAR") => Interpolation::Linear,
            Some("STEP") => Interpolation::Step,
            Some("CUBICSPLINE") => Interpolation::CubicSpline,
            Some(other) => refuse!(Unsupported, "the interpolation {} is unknown", quote(other)),
        };
        let values = self.data.floats::<N>(sampler.output)?;
        let (keys, outputs) = (times.len(), values.len());
        if interpolation.value_count(keys, width) != Some(N * outputs) {
            refuse!(Malformed, "{outputs} output values do not fit {keys} keyframes");
        }
        let (mut times, mut values) = (times, values.as_flattened());
        if self.keyframes == Keyframes::Moving
            && interpolation != Interpolation::CubicSpline
            && stands_still(values, width)
        {
            (times, values) = (&times[..1], &values[..width]);
        }
        Ok(TrackRecord {
            interpolation: interpolation as u32,
            keys: times.len() as u32,
            times: self.pool.add(times),
            values: self.pool.add(values),
        })
    }
}

/// Whether every key is the first, but for an exporter's rounding: to about as many bits as the
/// compact layout keeps of a position.
fn stands_still(values: &[f32], width: usize) -> bool {
    let first = &values[..width];
    let noise = 1e-5 * first.iter().fold(0.0, |largest, value| value.abs().max(largest));
    values.iter().zip(first.iter().cycle()).all(|(value, first)| (value - first).abs() <= noise)
}

/// The floats of a clip. Most of its tracks have the same times, which are then stored once.
#[derive(Default)]
struct Pool {
    floats: Vec<f32>,
    starts: HashMap<Vec<u32>, u32>,
}

impl Pool {
    /// Returns the index of the first.
    fn add(&mut self, run: &[f32]) -> u32 {
        *self.starts.entry(bytemuck::cast_slice(run).to_vec()).or_insert_with(|| {
            self.floats.extend(run);
            (self.floats.len() - run.len()) as u32
        })
    }
}
