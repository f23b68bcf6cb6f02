//! A jointed robot arm, and its two animations.

use std::f32::consts::FRAC_PI_2;

use raypick::glam::{Affine3, Vec3};
use raypick::{NodeId, Pose};

use super::kit::Kit;
use super::object::Object;
use super::palette::{CORAL, IVORY, SLATE, STEEL};
use super::shapes::Shape;
use crate::report::Result;

/// A node, and where it is joined to its parent.
type Joint = (NodeId, Vec3);

const BASE: NodeId = NodeId(0);
const TURRET: Joint = (NodeId(1), Vec3::new(0.0, 0.22, 0.0));
const SHOULDER: Joint = (NodeId(2), Vec3::new(0.0, 0.62, 0.0));
const ELBOW: Joint = (NodeId(4), Vec3::new(0.0, 1.7, 0.0));
const WRIST: Joint = (NodeId(6), Vec3::new(0.0, 1.45, 0.0));
const FINGERS: [NodeId; 2] = [NodeId(8), NodeId(9)];

pub(super) fn arm() -> Result<Object> {
    let hinge = |radius: f32, width: f32| {
        let drum = Shape::puck(radius, width, 0.05);
        let axle = Shape::puck(0.5 * radius, width + 0.1, 0.03);
        drum.and(axle).moved(Affine3::from_rotation_x(FRAC_PI_2))
    };
    let limb = |length: f32, width: f32| {
        Shape::block([width, length, width], 0.3 * width).at(0.0, length / 2.0, 0.0)
    };
    let finger = |side: f32| {
        let tip = Shape::block([0.14, 0.13, 0.17], 0.03).at(-0.035 * side, 0.35, 0.0);
        Shape::block([0.07, 0.4, 0.17], 0.03).at(0.0, 0.2, 0.0).and(tip)
    };
    let turret = Shape::puck(0.56, 0.26, 0.1).at(0.0, 0.13, 0.0).and(limb(0.6, 0.5));
    let palm = Shape::block([0.6, 0.13, 0.24], 0.05).at(0.0, 0.36, 0.0);
    let hand = Shape::puck(0.11, 0.3, 0.02).at(0.0, 0.2, 0.0).and(palm);

    let kit = Kit::default().piece("Base", SLATE, Shape::puck(0.8, 0.22, 0.06).at(0.0, 0.11, 0.0));
    let kit = kit.piece("Turret", CORAL, turret).joined(BASE, TURRET.1);
    let kit = kit.piece("Shoulder", SLATE, hinge(0.36, 0.66)).joined(TURRET.0, SHOULDER.1);
    let kit = kit.piece("Upper arm", CORAL, limb(ELBOW.1.y, 0.4)).joined(SHOULDER.0, Vec3::ZERO);
    let kit = kit.piece("Elbow", SLATE, hinge(0.3, 0.54)).joined(SHOULDER.0, ELBOW.1);
    let kit = kit.piece("Forearm", IVORY, limb(WRIST.1.y, 0.29)).joined(ELBOW.0, Vec3::ZERO);
    let kit = kit.piece("Wrist", SLATE, hinge(0.21, 0.38)).joined(ELBOW.0, WRIST.1);
    let kit = kit.piece("Hand", CORAL, hand).joined(WRIST.0, Vec3::ZERO);
    let kit = kit.piece("Left finger", STEEL, finger(-1.0)).joined(WRIST.0, Vec3::ZERO);
    let kit = kit.piece("Right finger", STEEL, finger(1.0)).joined(WRIST.0, Vec3::ZERO);
    Ok(kit.finish()?.with_motion("Reach", reach).with_motion("Wave", wave))
}

fn reach(time: f32, pose: &mut Pose<'_>) -> raypick::Result<()> {
    let swing = |speed: f32| (time * speed).sin();
    let bends = [0.3 - 0.25 * swing(1.1), -1.55 + 0.3 * swing(1.1), -0.75 - 0.35 * swing(1.6)];
    set(pose, 0.7 * swing(0.7), bends, 0.18 + 0.06 * swing(3.0))
}

fn wave(time: f32, pose: &mut Pose<'_>) -> raypick::Result<()> {
    let swing = |lag: f32| (4.0 * time - lag).sin();
    set(pose, 0.0, [0.8 + 0.06 * swing(0.0), -1.2 + 0.4 * swing(0.5), 0.5 * swing(1.4)], 0.24)
}

/// `bends` are the angles of the shoulder, the elbow and the wrist.
fn set(pose: &mut Pose<'_>, turn: f32, bends: [f32; 3], grip: f32) -> raypick::Result<()> {
    let to = Affine3::from_translation;
    pose.set_local(TURRET.0, to(TURRET.1) * Affine3::from_rotation_y(turn))?;
    for ((node, at), bend) in [SHOULDER, ELBOW, WRIST].into_iter().zip(bends) {
        pose.set_local(node, to(at) * Affine3::from_rotation_z(bend))?;
    }
    for (finger, side) in FINGERS.into_iter().zip([-1.0, 1.0]) {
        pose.set_local(finger, to(Vec3::new(side * grip, 0.4, 0.0)))?;
    }
    Ok(())
}
