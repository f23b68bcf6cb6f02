//! Exit codes and messages.

use crate::desk::Desk;

#[test]
fn a_bad_file_exits_with_1_and_is_named() {
    let desk = Desk::new();
    desk.write("nan.obj", "v 0 0 0\nv one 0 0\nv 0 1 0\nf 1 2 3\n");
    desk.assert_fails("info missing.obj", 1, &["missing.obj"]);
    desk.assert_fails("pick nan.obj --at 1,1", 1, &["nan.obj", "line 2", "one"]);
    desk.assert_fails("bake cubes.obj -o nowhere/out.rpk", 1, &["nowhere/out.rpk"]);
}

#[test]
fn an_unknown_animation_lists_the_known_ones() {
    let desk = Desk::new();
    for wanted in ["walk", "2"] {
        desk.assert_fails(
            &format!("info sail.glb --animation {wanted}"),
            1,
            &["sail.glb", wanted, "slide", "swell"],
        );
    }
    desk.assert_fails("info cubes.obj --time 1", 1, &["no animations"]);
}

#[test]
fn wrong_usage_exits_with_2_and_says_why() {
    let desk = Desk::new();
    for (arguments, cause) in [
        ("", "Usage"),
        ("pick cubes.obj --at 1", "expected 2 numbers"),
        ("pick cubes.obj --at nan,1", "not a finite number"),
        ("pick cubes.obj --at 1,1 --ray 0,0,0,0,0,1", "cannot be used with"),
        ("pick cubes.obj --ray 0,0,0,0,0,0", "direction"),
        ("pick cubes.obj --at 1,1 --radius -1", "negative"),
        ("pick cubes.obj --at 1,1 --method id-buffer --all", "only the nearest"),
        ("pick cubes.obj --ray 0,0,0,0,0,1 --method id-buffer", "need a pixel"),
        ("pick cubes.obj --at 1,1 --fov 180", "field of view"),
        ("pick cubes.obj --at 1,1 --near 5 --far 2", "far plane"),
        ("pick cubes.obj --at 1,1 --eye 1,1,1 --target 1,1,1", "target"),
        ("pick cubes.obj --at 1,1 --size 0x9", "800x600"),
        ("select cubes.obj", "--rect"),
        ("select cubes.obj --lasso 0,0,9,9", "three points"),
        ("select cubes.obj --lasso 0,0,9,9,5", "no y"),
        ("bake cubes.obj -o out.rpk --spheres 0", "--spheres"),
    ] {
        desk.assert_fails(arguments, 2, &[cause]);
    }
}
