//! Scenes, both those that need only a root and those with a deep tree.

use raypick_core::glam::{Mat4, Vec3};
use raypick_core::storage::{NodeKey, Slot, Storage};
use raypick_core::{
    Edit, Fingertip, Fixed, IdBuffer, InstanceId, Part, Pose, Query, Raster, Region, Result, Scene,
};
use raypick_core::{Flow, Hit, ThickRay, Volume};

use crate::display::Display;
use crate::near::Anyone;
use crate::opaque::step;

type Instance<'a> = raypick_core::Instance<'a, &'a [u8]>;
type Posing = fn(&mut Pose<'_>) -> Result<()>;

pub fn prove() {
    scene::<Fixed<4>>();
    scene::<Fixed<100>>();
    prove! {
        InstanceId::index(_);
        InstanceId::to_bits(_);
        InstanceId::from_bits(_);

        Instance::id(_);
        Instance::model(_);
        Instance::transform(_);
        Instance::layers(_);
        Instance::is_visible(_);
        Instance::bounds(_);
        Instance::node_transform(_, _);
        Instance::parts(_) => step;
        Instance::part(_, _);
    }
}

fn scene<S: Storage>() {
    prove! {
        Scene::new() => core::convert::identity::<Scene<S>>;
        Scene::with_storage(S);
        Slot::seeded(_) => core::convert::identity::<Slot<S::Bytes, S::PoseBuffer>>;
        NodeKey::hash(_);
        Scene::edit(_, fn(&mut Edit<'_, S>));
        Scene::insert(&mut Scene<S>, _, Mat4);
        Scene::remove(&mut Scene<S>, _);
        Scene::set_transform(&mut Scene<S>, _, Mat4);
        Scene::pose(&mut Scene<S>, _, Posing);
        Scene::set_pose_buffer(&mut Scene<S>, _, _);
        Scene::set_sparse_pose_buffer(&mut Scene<S>, _, _, _);
        Scene::take_pose_buffer(&mut Scene<S>, _);
        Scene::set_vertices(&mut Scene<S>, _, _, &[Vec3]);
        Scene::move_vertices(&mut Scene<S>, _, _, _, &[f32]);
        Scene::set_visible(&mut Scene<S>, _, _);
        Scene::set_layers(&mut Scene<S>, _, _);
        Scene::set_part_visible(&mut Scene<S>, _, _, _);
        Scene::set_part_layers(&mut Scene<S>, _, _, _);
        Scene::set_node_visible(&mut Scene<S>, _, _, _);
        Scene::set_node_layers(&mut Scene<S>, _, _, _);
        Scene::replace_model(&mut Scene<S>, _, _);
        Scene::instance(&Scene<S>, _);
        Scene::instances(&Scene<S>) => step;
        Scene::len(&Scene<S>);
        Scene::is_empty(&Scene<S>);
        Scene::bounds(&Scene<S>);

        Edit::insert(&mut Edit<S>, _, Mat4);
        Edit::remove(&mut Edit<S>, _);
        Edit::set_transform(&mut Edit<S>, _, Mat4);
        Edit::pose(&mut Edit<S>, _, Posing);
        Edit::set_pose_buffer(&mut Edit<S>, _, _);
        Edit::set_sparse_pose_buffer(&mut Edit<S>, _, _, _);
        Edit::take_pose_buffer(&mut Edit<S>, _);
        Edit::set_vertices(&mut Edit<S>, _, _, &[Vec3]);
        Edit::move_vertices(&mut Edit<S>, _, _, _, &[f32]);
        Edit::set_visible(&mut Edit<S>, _, _);
        Edit::set_layers(&mut Edit<S>, _, _);
        Edit::set_part_visible(&mut Edit<S>, _, _, _);
        Edit::set_part_layers(&mut Edit<S>, _, _, _);
        Edit::set_node_visible(&mut Edit<S>, _, _, _);
        Edit::set_node_layers(&mut Edit<S>, _, _, _);
        Edit::replace_model(&mut Edit<S>, _, _);
        Edit::instance(&Edit<S>, _);
        Edit::instances(&Edit<S>) => step;
        Edit::len(&Edit<S>);
        Edit::is_empty(&Edit<S>);
        Edit::bounds(&mut Edit<S>);

        Scene::pick(&Scene<S>, Query);
        Scene::pick_any(&Scene<S>, Query);
        Scene::pick_packet(&Scene<S>, _, _);
        Scene::is_side_drawn(&Scene<S>, _);
        Scene::pick_all(&Scene<S>, Query, _);
        Scene::pick_cap(&Scene<S>, Query);
        Scene::sweep(&Scene<S>, Query<ThickRay>);
        Scene::sweep_any(&Scene<S>, Query<ThickRay>);
        Scene::nearest(&Scene<S>, Query<Volume>);
        Scene::overlap(&Scene<S>, Query<Volume>, fn(&Hit) -> Flow);
        Scene::visit(&Scene<S>, Query<&mut Anyone>);
        Scene::touch(&Scene<S>, Query<Fingertip>);
        Scene::touch_all(&Scene<S>, Query<Fingertip>, _);
        Scene::select(&Scene<S>, Query<Region>, fn(InstanceId, Part<'_>));
        Scene::select_elements(&Scene<S>, Query<Region>, _, fn(InstanceId, &Part<'_>, raypick_core::Selected));
        Scene::snap(&Scene<S>, Query<Fingertip>, _);
        Scene::details(&Scene<S>, _);
        Scene::draw_ids(&Scene<S>, Query<Raster>, _);
        Scene::draw(&Scene<S>, Query<Raster>, _, &mut [u16], _);
        Scene::draw_to(&Scene<S>, &mut Display, Query<Raster>, _, _, _);
        IdBuffer::from_pixels(&Scene<S>, _, _);
    }
}
