//! The joints of a skin, and their influence on each vertex.

use std::fmt::Display;

use raypick_core::glam::Affine3;

use super::accessor::Accessor;
use super::data::Data;
use super::nodes;
use super::schema::{self, lookup};
use crate::error::{Result, at, refuse};
use crate::import::document::Joint;
use crate::import::limits::Budget;
use crate::import::report::Report;

const MAX_INFLUENCES: usize = 8;
/// Negative weights up to this share of the positive ones are taken for rounding errors.
const MAX_NEGATIVE: f32 = 0.05;

pub(super) fn read_joints(data: &Data<'_>, skin: &schema::Skin) -> Result<Vec<Joint>> {
    let matrices =
        skin.inverse_bind_matrices.map(|index| data.accessor::<16>(index)).transpose()?;
    if let Some(count) = matrices.map(|matrices| matrices.count())
        && count < skin.joints.len()
    {
        refuse!(
            Malformed,
            "there are {count} inverse bind matrices for {} joints",
            skin.joints.len()
        );
    }
    data.budget.charge(skin.joints.len(), 2 * size_of::<Joint>())?;
    let joint = |index: usize, node: usize| {
        lookup(&data.root.nodes, "nodes", node)?;
        let inverse_bind = match matrices {
            Some(matrices) => nodes::affine(matrices.floats(index)?)?,
            None => Affine3::IDENTITY,
        };
        Ok(Joint { node: node as u32, inverse_bind })
    };
    let joints = skin.joints.iter().enumerate();
    joints.map(|(index, &node)| at!(joint(index, node), "joints[{index}]")).collect()
}

/// Four influences for each vertex.
pub(super) struct InfluenceSet<'a> {
    pub(super) joints: Accessor<'a, 4>,
    pub(super) weights: Accessor<'a, 4>,
}

/// The joints and weights of the vertices in `used`, the same number for each.
///
/// An influence without weight gets joint 0, as exporters leave anything there.
pub(super) fn read_influences(
    sets: &[InfluenceSet<'_>],
    used: &[u32],
    budget: &Budget,
    place: impl Display,
    report: &mut Report<'_>,
) -> Result<(Vec<u16>, Vec<f32>)> {
    budget.charge(used.len(), sets.len() * size_of::<([u16; 4], [f32; 4])>())?;
    let width = MAX_INFLUENCES.min(4 * sets.len());
    let (mut joints, mut weights) =
        (Vec::with_capacity(width * used.len()), Vec::with_capacity(width * used.len()));
    let mut influences = Vec::new();
    for &vertex in used {
        influences.clear();
        for (n, set) in sets.iter().enumerate() {
            let joints = at!(set.joints.integers(vertex as usize), "JOINTS_{n}")?;
            let weights = at!(set.weights.floats(vertex as usize), "WEIGHTS_{n}")?;
            influences.extend(joints.into_iter().zip(weights).filter(|&(_, weight)| weight != 0.0));
        }
        let sum = |sign: f32| influences.iter().map(|(_, it)| (sign * it).max(0.0)).sum::<f32>();
        let (positive, negative) = (sum(1.0), sum(-1.0));
        if negative > MAX_NEGATIVE * positive + f32::EPSILON {
            refuse!(Malformed, "vertex {vertex} has negative weights, which add up to -{negative}");
        } else if negative > 0.0 {
            let place = format_args!("{place}, vertex {vertex}");
            report.flaw("ignored slightly negative skin weights of vertices", place);
            influences.retain(|&(_, weight)| weight > 0.0);
        }
        if let Some(first) = sets.first().filter(|_| positive < f32::MIN_POSITIVE) {
            let place = format_args!("{place}, vertex {vertex}");
            report.flaw("tied vertices with no skin weight to their first joint", place);
            influences = vec![(first.joints.integers(vertex as usize)?[0], 1.0)];
        }
        if influences.len() > width {
            report
                .skip("joint influences beyond a vertex's eight largest", influences.len() - width);
            influences.sort_by(|(_, a), (_, b)| b.abs().total_cmp(&a.abs()));
        }
        influences.resize(width, (0, 0.0));
        for &(joint, weight) in &influences {
            let Ok(joint) = u16::try_from(joint) else {
                refuse!(Malformed, "vertex {vertex} uses joint {joint}, which is out of range");
            };
            joints.push(joint);
            weights.push(weight);
        }
    }
    Ok((joints, weights))
}
