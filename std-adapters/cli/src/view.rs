//! The camera, with whatever was not given chosen to frame the model.

use raypick::glam::{Affine3, Vec3};
use raypick::{Aabb, Camera, Viewport, look_at};

use crate::args;
use crate::failure::{Failure, Result};
use crate::stage::Stage;

pub(crate) fn camera(args: &args::Camera, stage: &Stage) -> Result<Camera> {
    let bounds = stage.scene.bounds();
    let bounds = if bounds.is_empty() { Aabb::new(Vec3::NEG_ONE, Vec3::ONE) } else { bounds };
    let (center, radius) = (bounds.center(), 0.5 * bounds.size().length());
    let viewport = Viewport::new(args.size[0] as f32, args.size[1] as f32);
    let fov = args.fov.to_radians();

    let target = args.target.map_or(center, |point| stage.to_scene(point));
    let eye = match args.eye {
        Some(point) => stage.to_scene(point),
        None => {
            let distance = distance_to_frame(viewport, fov, radius + target.distance(center))?;
            // From the front, which for a model with z up is −y.
            let z_is_up = args.up[0] == 0.0 && args.up[1] == 0.0;
            target + distance * if z_is_up { Vec3::NEG_Y } else { Vec3::Z }
        }
    };
    let view = look_at(eye, target, args.up).map_err(Failure::usage)?;

    let reach = eye.distance(center) + 2.0 * radius;
    let camera = match args.ortho {
        Some(height) => {
            let near = args.near.unwrap_or(0.0);
            Camera::orthographic(
                viewport,
                view,
                height,
                near,
                args.far.unwrap_or(reach + 2.0 * near.abs()),
            )
        }
        None => {
            let far = args.far.unwrap_or(f32::INFINITY);
            let near = 1e-3 * radius.min(eye.distance(target)).min(far.abs());
            Camera::perspective(viewport, view, fov, args.near.unwrap_or(near), far)
        }
    };
    camera.map_err(Failure::usage)
}

/// How far a camera must be from the centre of a ball to see all of it.
fn distance_to_frame(viewport: Viewport, fov: f32, radius: f32) -> Result<f32> {
    let camera = Camera::perspective(viewport, Affine3::IDENTITY, fov, 1e-6, f32::INFINITY);
    let framed = camera.and_then(|camera| camera.framing([Vec3::ZERO], 1.0));
    Ok(radius * framed.map_err(Failure::usage)?.position().z)
}
