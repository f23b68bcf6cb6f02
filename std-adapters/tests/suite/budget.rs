//! Simplifying a model until it fits.

use std::collections::HashMap;

use raypick::glam::{Affine3, Vec3};
use raypick::{Asset, FileErrorKind, Layout, Loader, Model, NodeId, Ray, Scene};
use raypick_testkit::{Mesh, Random, files};
use serde_json::json;

fn compact() -> Loader<'static> {
    Loader::new().layout(Layout::Compact)
}

fn len(asset: &Asset) -> usize {
    asset.model.as_bytes().len()
}

fn parts(model: &Model) -> Vec<(NodeId, u32, &str)> {
    model.parts().map(|part| (part.node(), part.primitive(), part.name())).collect()
}

fn triangles(model: &Model) -> u32 {
    model.parts().map(|part| part.triangle_count()).sum()
}

/// The size that is offered in place of an impossible budget.
fn least(loader: Loader<'_>, file: &[u8]) -> usize {
    let error = loader.max_bytes(100).load_bytes(file).unwrap_err();
    assert_eq!(error.kind(), FileErrorKind::TooLarge);
    let message = error.to_string();
    message.strip_suffix(" would fit").unwrap().rsplit(' ').next().unwrap().parse().unwrap()
}

/// A ball of radius one, with a speck, a part with no area, and a part of loose crumbs.
fn ball_and_scraps() -> Vec<u8> {
    let speck = Mesh::icosphere(1).map(|p| 1e-4 * p + 3.0 * Vec3::X);
    let dot = Mesh::cube().map(|_| 3.0 * Vec3::Y);
    let mut random = Random(1);
    let crumb = |_| [Vec3::X, Vec3::Y, Vec3::Z].map(|p| 0.01 * p + 4.0 + 0.1 * random.direction());
    let crumbs = Mesh {
        positions: (0..40).flat_map(crumb).collect(),
        indices: (0..40).map(|nth| [3 * nth, 3 * nth + 1, 3 * nth + 2]).collect(),
    };
    let ball = Mesh::icosphere(3);
    files::obj(&[("speck", &speck), ("dot", &dot), ("crumbs", &crumbs), ("ball", &ball)]).into()
}

#[test]
fn a_model_fills_its_budget_and_keeps_its_parts_and_its_shape() {
    let (file, mut random) = (ball_and_scraps(), Random(2));
    for loader in [compact(), Loader::new()] {
        let whole = loader.load_bytes(&file).unwrap();
        let most = len(&whole) / 2;
        let small = loader.max_bytes(most).load_bytes(&file).unwrap();
        assert!((most * 8 / 10..=most).contains(&len(&small)), "{} of {most}", len(&small));
        assert_eq!(parts(&small.model), parts(&whole.model));

        let moved = |_| {
            let ray = Ray::new(Vec3::ZERO, random.direction()).unwrap();
            let [before, after] = [&whole, &small].map(|it| it.model.pick(ray).unwrap().distance);
            (before - after).abs()
        };
        let (moved, error) = ((0..300).map(moved).fold(0.0, f32::max), small.simplification_error);
        assert!(
            moved < 0.06 && (0.3..3.0).contains(&(error.unwrap() / moved)),
            "{moved} {error:?}"
        );
    }
}

#[test]
fn a_model_that_fits_is_left_alone() {
    let file = ball_and_scraps();
    let whole = compact().load_bytes(&file).unwrap();
    let same = compact().max_bytes(len(&whole)).load_bytes(&file).unwrap();
    assert!(same.model.as_bytes() == whole.model.as_bytes());
    assert_eq!(same.simplification_error, None);
}

#[test]
fn an_impossible_budget_is_told_what_would_fit() {
    let file = ball_and_scraps();
    for loader in [compact(), Loader::new().spheres_only()] {
        let (least, whole) = (least(loader, &file), loader.load_bytes(&file).unwrap());
        let small = loader.max_bytes(least).load_bytes(&file).unwrap();
        assert!(len(&small) <= least);
        assert_eq!(parts(&small.model), parts(&whole.model));
        assert!(loader.max_bytes(least - 1).load_bytes(&file).is_err());

        let baked = loader.max_bytes(least - 1).load_bytes(whole.model.as_bytes());
        assert!(baked.unwrap_err().to_string().contains("baked already"));
    }
}

#[test]
fn split_vertices_and_repeated_faces_do_not_stall_it() {
    let ball = Mesh::icosphere(2);
    let mut twice = ball.clone();
    twice.indices.extend(ball.indices.iter().map(|&[a, b, c]| [b, c, a]));
    let [plain, messy] = [files::binary_ply(&ball), files::binary_stl(&twice)];
    assert_eq!(least(compact(), &messy), least(compact(), &plain));
}

#[test]
fn a_huge_fan_stays_whole_while_the_rest_of_its_mesh_is_simplified() {
    let mut mesh = Mesh::icosphere(3);
    let hub = mesh.positions.len() as u32;
    mesh.positions.push(Vec3::Z * 3.0);
    mesh.positions.extend((0..=1100).map(|nth| Vec3::new(nth as f32 / 1100.0, 1.0, 3.0)));
    mesh.indices.extend((1..=1100).map(|nth| [hub, hub + nth, hub + nth + 1]));
    let file = files::binary_ply(&mesh);
    let model = compact().max_bytes(least(compact(), &file)).load_bytes(&file).unwrap().model;
    assert!((1100..=1112).contains(&triangles(&model)), "{}", triangles(&model));
}

#[test]
fn no_crack_opens_between_parts_that_share_vertices() {
    let ball = Mesh::icosphere(3);
    let is_upper = |three: &&[u32; 3]| ball.positions[three[0] as usize].z > 0.1;
    let (upper, lower) = ball.indices.iter().partition(is_upper);
    let [upper, lower] = [upper, lower].map(|indices| Mesh { indices, ..ball.clone() });
    let file = files::obj(&[("upper", &upper), ("lower", &lower)]).into_bytes();
    let model = compact().max_bytes(least(compact(), &file)).load_bytes(&file).unwrap().model;
    assert!(triangles(&model) < 400, "{}", triangles(&model));

    let mut edges = HashMap::new();
    for (_, triangle) in model.parts().flat_map(|part| part.triangles()) {
        let [a, b, c] = triangle.corners.map(|p| p.to_array().map(f32::to_bits));
        for (from, to) in [(a, b), (b, c), (c, a)] {
            *edges.entry((from.min(to), from.max(to))).or_insert(0) += from.cmp(&to) as i32;
        }
    }
    assert!(edges.values().all(|unmatched| *unmatched == 0));
}

/// A flat strip from x = 0 to 8. Node 1 moves what is past x = 4, and a morph target
/// raises a ridge at x = 2. At rest, two triangles would do for it.
fn strip() -> Vec<u8> {
    let grid = (0..=32).flat_map(|x| (0..=8).map(move |y| [x as f32 / 4.0, y as f32 / 8.0, 0.0]));
    let positions: Vec<_> = grid.collect();
    let cells = (0..32_u32).flat_map(|x| (0..8).map(move |y| 9 * x + y));
    let indices: Vec<_> =
        cells.flat_map(|at| [at, at + 9, at + 1, at + 1, at + 9, at + 10]).collect();
    let joints: Vec<_> = positions.iter().map(|p| [u8::from(p[0] > 4.0), 0, 0, 0]).collect();
    let weights = vec![[1.0_f32, 0.0, 0.0, 0.0]; positions.len()];
    let ridge: Vec<_> = positions.iter().map(|p| [0.0, 0.0, f32::from(p[0] == 2.0)]).collect();
    let arrays: [(_, _, _, &[u8]); 5] = [
        ("VEC3", 5126, 12, bytemuck::cast_slice(&positions)),
        ("SCALAR", 5125, 4, bytemuck::cast_slice(&indices)),
        ("VEC4", 5121, 4, joints.as_flattened()),
        ("VEC4", 5126, 16, bytemuck::cast_slice(&weights)),
        ("VEC3", 5126, 12, bytemuck::cast_slice(&ridge)),
    ];
    let (mut buffer, mut views, mut accessors) = (Vec::new(), Vec::new(), Vec::new());
    for (view, (kind, component, size, data)) in arrays.into_iter().enumerate() {
        views.push(json!({"buffer": 0, "byteOffset": buffer.len(), "byteLength": data.len()}));
        accessors.push(json!({
            "bufferView": view, "type": kind, "componentType": component, "count": data.len() / size
        }));
        buffer.extend(data);
    }
    let attributes = json!({"POSITION": 0, "JOINTS_0": 2, "WEIGHTS_0": 3});
    let json = json!({
        "asset": {"version": "2.0"},
        "nodes": [{"name": "near"}, {"name": "far"}, {"name": "strip", "mesh": 0, "skin": 0}],
        "skins": [{"joints": [0, 1]}],
        "meshes": [{"primitives": [
            {"attributes": attributes, "indices": 1, "targets": [{"POSITION": 4}]}
        ]}],
        "accessors": accessors, "bufferViews": views, "buffers": [{"byteLength": buffer.len()}],
    });
    files::glb(json.to_string().as_bytes(), &buffer)
}

#[test]
fn what_only_a_pose_shows_is_kept() {
    let file = strip();
    let most = len(&compact().load_bytes(&file).unwrap()) / 4;
    let model = compact().max_bytes(most).load_bytes(&file).unwrap().model;
    assert!(triangles(&model) < 128);
    let mut scene = Scene::new();
    let id = scene.insert(model, Affine3::IDENTITY).unwrap();
    let posed = scene.pose(id, |pose| {
        pose.set_local(NodeId(1), Affine3::from_translation(2.0 * Vec3::Z))?;
        pose.set_morph_weights(NodeId(2), &[1.0])
    });
    posed.unwrap();
    for (x, height) in [(1.0, 0.0), (2.0, 1.0), (3.0, 0.0), (3.9, 0.0), (4.3, 2.0), (7.0, 2.0)] {
        let found = scene.pick(crate::down(x, 0.4)).unwrap().point.z;
        assert!((found - height).abs() < 0.01, "at {x}: {found}");
    }
}
