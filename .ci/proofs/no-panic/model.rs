//! Models, their poses, and the errors that they give.

use core::fmt::Display;

use raypick_core::glam::{Mat4, Vec3};
use raypick_core::keyframes::{ClipData, Interpolation, Track, Trs, unit_rotation};
use raypick_core::{BakedClip, Baker, Details, Error, Face, Node, Part, Pose, Query};

use crate::opaque::step;

type Model<'a> = raypick_core::Model<&'a [u8]>;

pub fn prove() {
    prove! {
        Model::from_bytes(_);
        Model::as_bytes(_);
        Model::borrowed(_);
        Model::nodes(_) => step;
        Model::node(_, _);
        Model::find_node(_, _);
        Model::parts(_) => step;
        Model::part(_, _);
        Model::find_part(_, _);
        Model::clips(_) => step;
        Model::clip(_, _);
        Model::find_clip(_, _);
        Model::origin(_);
        Model::point_to_source(_, Vec3);
        Model::point_from_source(_, _);
        Model::bounds(_);
        Model::sphere_count(_);
        Model::pose_len(_);
        Model::sparse_pose_len(_, _);
        Model::dynamic_len(_);
        Model::pick(_, Query);
        Model::nearest(_, Query<raypick_core::Volume>);
        Model::pick_at(_, Mat4, Query);

        Node::id(_);
        Node::name(_);
        Node::is_visible_in_source(_);
        Node::parent(_);
        Node::local_transform(_);
        Node::model_transform(_);
        Node::morph_weight_count(_);

        Part::id(_);
        Part::node(_);
        Part::primitive(_);
        Part::name(_);
        Part::is_visible(_);
        Part::layers(_);
        Part::mesh_index(_);
        Part::is_double_sided(_);
        Part::color(_);
        Part::layout(_);
        Part::deforms(_);
        Part::triangle_count(_);
        Part::rounding_error(_);
        Part::transform(_);
        Part::is_mirrored(_);
        Part::bounds(_);
        Part::triangles(_) => step;
        Part::spheres(_) => step;
        Part::topology(_);
        Part::line_count(_);
        Part::point_count(_);
        Part::lines(_) => step;
        Part::points(_) => step;
        Part::mesh_name(_);
        Part::material_name(_);
        Part::triangle_vertices(_, _);
        Part::creases(_) => |creases: Option<_>| creases.map(step);
        Part::faces(_) => |faces: Option<_>| faces.map(step);
        Part::face(_, _);
        Part::details(_, _);

        Face::id(_);
        Face::triangles(_) => step;
        Face::area(_);
        Face::outline(_) => step;

        Details::part(_);
        Details::corners(_);
        Details::vertices(_);
        Details::polygon(_);
        Details::uv(_);
        Details::smooth_normal(_);
        Details::joint(_);
        Details::face(_);

        Pose::set_local(_, _, Mat4);
        Pose::set_in_model(_, _, Mat4);
        Pose::set_morph_weights(_, _, _);
        Pose::reset(_);

        BakedClip::from_bytes(_);
        BakedClip::as_bytes(_);
        BakedClip::id(_);
        BakedClip::name(_);
        BakedClip::duration(_);
        BakedClip::apply(_, _, _);

        Baker::clips(_, _);
        ClipData::write(_, _);
        Interpolation::value_count(_, _, _);
        Track::new(_, _, _, _);
        Track::vector(_, _);
        Track::rotation(_, _);
        Trs::to_affine(_);
        unit_rotation(_);

        Display::fmt(&Error, _);
    }
}
