//! Files of constants, which are compiled to see that they say what the model does.

use std::fs;
use std::path::Path;
use std::process::Command;

use raypick::{Baker, Model, NodeData};
use raypick_testkit::{Mesh, sliding_cube};

/// Each with the identifier that it gets in C.
const NAMES: [(&str, &str); 14] = [
    ("Forearm", "FOREARM"),
    ("forearm", "FOREARM_3"),
    ("forearm.2", "FOREARM_2"),
    ("", "UNNAMED_3"),
    ("前腕", "UNNAMED_4"),
    ("2nd wheel", "2ND_WHEEL"),
    ("self", "SELF"),
    ("count", "COUNT_2"),
    ("_", "UNNAMED_8"),
    ("a\n#error b\r\ncompile_error!(\"c\");", "A_ERROR_B_COMPILE_ERROR_C"),
    ("*/ x /*", "X"),
    ("ends in \\", "ENDS_IN"),
    ("trigraph ??/", "TRIGRAPH"),
    ("\u{202e}turned\0\u{2028}", "TURNED"),
];

/// Every node but the first has a part.
fn oddly_named() -> Model {
    let node = |(id, (name, _))| NodeData::new(name).meshes(0..u32::from(id > 0));
    let nodes: Vec<_> = NAMES.into_iter().enumerate().map(node).collect();
    raypick::bake(Baker::new(&[Mesh::cube().data()]).nodes(&nodes)).unwrap()
}

#[track_caller]
fn compile(folder: &Path, command: &str) {
    let (compiler, arguments) = command.split_once(' ').unwrap();
    let mut command = Command::new(compiler);
    let output = command.args(arguments.split(' ')).current_dir(folder).output().unwrap();
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && errors.is_empty(), "{errors}");
}

#[test]
fn the_rust_file_compiles_without_warnings_and_has_the_models_numbers() {
    let (folder, arm, cube) = (tempfile::tempdir().unwrap(), oddly_named(), sliding_cube());
    let folder = folder.path();
    raypick::save_names(&arm, folder.join("arm.rs")).unwrap();
    raypick::save_names(&Model::from_bytes(&cube).unwrap(), folder.join("cube.rs")).unwrap();

    let mut checks = vec![
        format!("arm::POSE_LEN == {}", arm.pose_len()),
        format!("cube::MODEL_LEN == {}", cube.len()),
        "arm::part::FOREARM.0 == 0 && arm::part::COUNT == 13 && arm::clip::COUNT == 0".into(),
        "matches!(cube::clip::SLIDE, ClipId(1))".into(),
    ];
    let nodes = NAMES.iter().enumerate();
    checks.extend(nodes.map(|(id, (_, name))| format!("arm::node::{name}.0 == {id}")));
    let checks = checks.join(" && ").replace("::2ND", "::_2ND");
    // The program stands in for the core, whose compiled library a test has no way to find.
    let program = format!(
        "//! A user.
        #![no_std]
        #![deny(warnings, missing_docs, unreachable_pub)]
        extern crate self as raypick_core;
        /** Id. */ pub struct NodeId(pub u32);
        /** Id. */ pub struct PartId(pub u32);
        /** Id. */ pub struct ClipId(pub u32);
        mod arm {{ include!(\"arm.rs\"); }}
        /** Public. */ pub mod cube {{ include!(\"cube.rs\"); }}
        const _: () = assert!({checks});"
    );
    fs::write(folder.join("user.rs"), program).unwrap();
    compile(folder, "rustc --edition=2024 --crate-type=lib --emit=metadata user.rs");
}

#[test]
#[cfg(unix)]
fn the_c_header_compiles_without_warnings_and_has_the_models_numbers() {
    let (folder, arm, cube) = (tempfile::tempdir().unwrap(), oddly_named(), sliding_cube());
    let folder = folder.path();
    raypick::save_names(&arm, folder.join("arm.h")).unwrap();
    raypick::save_names(&Model::from_bytes(cube).unwrap(), folder.join("3d cube.h")).unwrap();

    let mut checks = vec![
        format!("ARM_POSE_BYTES == {}", arm.pose_len()),
        "ARM_PART_FOREARM == 0 && ARM_NODE_COUNT == 14 && MODEL_3D_CUBE_CLIP_SLIDE == 1".into(),
    ];
    let nodes = NAMES.iter().enumerate();
    checks.extend(nodes.map(|(id, (_, name))| format!("ARM_NODE_{name} == {id}")));
    let includes = "#include \"arm.h\"\n#include \"arm.h\"\n#include \"3d cube.h\"";
    let program = format!("{includes}\n_Static_assert({}, \"\");\n", checks.join(" && "));
    fs::write(folder.join("user.c"), program).unwrap();
    compile(folder, "cc -std=c11 -Wall -Wextra -pedantic -fsyntax-only user.c");
}

#[test]
fn only_a_file_of_names_is_replaced() {
    let (folder, arm) = (tempfile::tempdir().unwrap(), oddly_named());
    let save =
        |name| raypick::save_names(&arm, folder.path().join(name)).map_err(|e| e.to_string());
    assert_eq!((save("arm.rs"), save("arm.rs")), (Ok(()), Ok(())));
    assert!(save("arm.rpk").unwrap_err().contains(".rs or .h"));

    fs::write(folder.path().join("main.rs"), "fn main() {}").unwrap();
    assert!(save("main.rs").unwrap_err().contains("will not overwrite"));
    assert_eq!(fs::read(folder.path().join("main.rs")).unwrap(), b"fn main() {}");
}
