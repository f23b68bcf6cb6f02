//! From a glTF animation to a clip.

use std::collections::{BTreeMap, HashMap};
use std::convert::identity;
use std::ops::Range;

use glam::{DVec3, Vec3};
use raypick_core::keyframes::{
    ClipData, Interpolation, MorphRecord, MotionRecord, TrackRecord, Trs,
};

use super::data::Data;
use super::nodes;
use super::schema::{self, lookup};
use crate::animation::Clip;
use crate::error::{Result, at, refuse};
use crate::import::document::Node;
use crate::import::report::Report;
use crate::import::text::quote;
use crate::import::{Keyframes, limits};

/// What a clip needs to know of the nodes.
#[derive(Clone, Copy)]
pub(super) struct Targets<'a> {
    pub(super) nodes: &'a [Node],
    /// For each node of the file, the `nodes` that hold its mesh.
    pub(super) holders: &'a [Range<u32>],
    /// What to subtract from each node's translations.
    pub(super) shifts: &'a [DVec3],
}

/// Whether any clip moves each node.
pub(super) fn moved_nodes(root: &schema::Root) -> Vec<bool> {
    let mut is_moved = vec![false; root.nodes.len()];
    let channels = root.animations.iter().flat_map(|animation| &animation.channels);
    for node in channels.filter(|it| it.target.path != "weights").filter_map(|it| it.target.node) {
        is_moved.get_mut(node).into_iter().for_each(|is_moved| *is_moved = true);
    }
    is_moved
}

/// A broken clip is left out with a warning.
pub(super) fn read_all(
    data: &Data<'_>,
    targets: Targets<'_>,
    keyframes: Keyframes,
    report: &mut Report<'_>,
) -> Result<Vec<Clip>> {
    let (root, mut clips) = (data.root, Vec::new());
    for index in 0..root.animations.len() {
        let clip = root.item(&root.animations, "animations", index).and_then(|animation| {
            at!(read(data, animation, targets, keyframes, report), "animations[{index}]")
        });
        match clip {
            Ok(clip) => clips.push(clip),
            Err(error) if error.is_too_large() => return Err(error),
            Err(error) => report.flaw("skipped broken animations", error),
        }
    }
    Ok(clips)
}

fn read(
    data: &Data<'_>,
    animation: &schema::Animation,
    Targets { nodes, holders, shifts }: Targets<'_>,
    keyframes: Keyframes,
    report: &mut Report<'_>,
) -> Result<Clip> {
    let (motions, morphs, pool) = Default::default();
    let mut reader =
        Reader { data, nodes, holders, shifts, keyframes, duration: 0.0, motions, morphs, pool };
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
    shifts: &'a [DVec3],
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
                let shift = *lookup(&self.shifts[..self.holders.len()], "nodes", node)?;
                let shifted = |key| (Vec3::from(key).as_dvec3() - shift).as_vec3().into();
                self.motion(node)?.tracks[0] = self.track::<3>(sampler, &times, 3, shifted)?;
            }
            (Some(node), "rotation") => {
                self.motion(node)?.tracks[1] = self.track::<4>(sampler, &times, 4, identity)?;
            }
            (Some(node), "scale") => {
                self.motion(node)?.tracks[2] = self.track::<3>(sampler, &times, 3, identity)?;
            }
            (Some(node), "weights") => {
                let Range { start, end } = *lookup(self.holders, "nodes", node)?;
                let first = (start..end).next().map(|first| &self.nodes[first as usize]);
                if let Some(width @ 1..) = first.map(|node| node.morph_weights.len()) {
                    let (track, weights) =
                        (self.track::<1>(sampler, &times, width, identity)?, width as u32);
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
        let translation = || self.nodes[node].transform.translation;
        let rest =
            at!(rest, "nodes[{node}]").map(|rest| Trs { translation: translation(), ..rest })?;
        let node = node as u32;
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

    /// A track of `width` numbers for each key, from an output of `N` for each element. `adjust` is
    /// applied to the values, but not to a spline's tangents.
    fn track<const N: usize>(
        &mut self,
        sampler: &schema::Sampler,
        times: &[f32],
        width: usize,
        adjust: impl Fn([f32; N]) -> [f32; N],
    ) -> Result<TrackRecord> {
        let interpolation = match sampler.interpolation.as_deref() {
            None | Some("LINEAR") => Interpolation::Linear,
            Some("STEP") => Interpolation::Step,
            Some("CUBICSPLINE") => Interpolation::CubicSpline,
            Some(other) => refuse!(Unsupported, "the interpolation {} is unknown", quote(other)),
        };
        let mut values = self.data.floats::<N>(sampler.output)?;
        let (keys, outputs) = (times.len(), values.len());
        if interpolation.value_count(keys, width) != Some(N * outputs) {
            refuse!(Malformed, "{outputs} output values do not fit {keys} keyframes");
        }
        let (first, step) =
            if interpolation == Interpolation::CubicSpline { (1, 3) } else { (0, 1) };
        values.iter_mut().skip(first).step_by(step).for_each(|value| *value = adjust(*value));
        // The pool has them as a key and in a list that may double, and then the clip has them.
        self.data.budget.charge(keys + N * outputs, 3 * size_of::<f32>())?;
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
