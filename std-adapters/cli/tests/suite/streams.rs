//! Standard input and output.

use std::io::{BufRead, BufReader, Write};

use raypick_testkit::files;
use serde_json::{Value, json};

use crate::desk::{ABOVE, Desk, each};

#[test]
fn each_line_of_input_gets_one_line_of_output() {
    let input = "\u{feff}75,47\r\n\n  50 50\n-2, 0.1, 9, 0, 0, -1\n2\t0.1\t9\t0\t0\t-1";
    let outcome = Desk::new().feed(&format!("pick cubes.obj {ABOVE} --json"), input);
    let names = outcome
        .out
        .lines()
        .map(|line| each(&serde_json::from_str::<Value>(line).unwrap()["hits"], "name"));
    assert_eq!(names.collect::<Value>(), json!([["right"], [], ["left"], ["right"]]));
    assert_eq!(outcome.code, Some(0));
}

#[test]
fn lines_may_end_in_any_way_but_not_go_on_for_ever() {
    let desk = Desk::new();
    let outcome = desk.feed("pick cubes.obj", "1 1\r1 1\r\n1 1\n\r1 x\r");
    assert_eq!(outcome.out, "no hit\n".repeat(3));
    assert!(outcome.errors.contains("line 5"), "{outcome:?}");
    let outcome = desk.feed("pick cubes.obj", &" ".repeat((64 << 10) + 1));
    assert!(outcome.errors.contains("line 1: it is longer than 65536 bytes"), "{outcome:?}");
}

#[test]
fn text_has_the_digits_to_give_a_number_back() {
    let desk = Desk::new();
    desk.write("a.obj", "v 0 0 1.2345678\nv 1 0 1.2345678\nv 0 1 1.2345678\nf 1 2 3");
    assert!(desk.text("info a.obj").contains("(0, 0, 1.2345678) to (1, 1, 1.2345678)"));
}

#[test]
fn a_bad_line_is_named_after_the_answers_before_it() {
    for (line, cause) in [("1 2 3", "found 3"), ("1 two", "\"two\""), ("0 0 0 0 0 0", "direction")]
    {
        let outcome = Desk::new().feed("pick cubes.obj", &format!("1 1\n{line}\n1 1\n"));
        assert_eq!((outcome.code, outcome.out.as_str()), (Some(1), "no hit\n"));
        assert!(outcome.errors.contains("line 2") && outcome.errors.contains(cause), "{outcome:?}");
    }
}

#[test]
fn an_answer_comes_before_the_next_query_and_a_closed_pipe_is_no_error() {
    let desk = Desk::new();
    let mut child = desk.start("pick cubes.obj");
    let (mut input, mut answer) = (child.stdin.take().unwrap(), String::new());
    input.write_all(b"1 1\n").unwrap();
    BufReader::new(child.stdout.take().unwrap()).read_line(&mut answer).unwrap();
    assert_eq!(answer, "no hit\n");

    // The reader has gone, so the command ends although its input stays open.
    while input.write_all(b"1 1\n").is_ok() {}
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), vec![]));
}

#[test]
fn names_stay_text() {
    let (desk, name) = (Desk::new(), "\"a\\\u{1b}[2J\u{9b}\u{7f}\né");
    let (json, buffer) = files::animated_gltf("STEP");
    let json = json
        .replace("\"sail\"", &json!(name).to_string())
        .replace("\"slide\"", &json!(name).to_string());
    desk.write("odd.glb", files::glb(json.as_bytes(), &buffer));
    for (command, list) in [
        ("pick --at 400,300", "hits"),
        ("select --rect 0,0,800,600", "parts"),
        ("info", "animations"),
    ] {
        let command = format!("{command} odd.glb");
        assert_eq!(desk.json(&command)[list][0]["name"], name);
        for text in [desk.text(&command), desk.text(&format!("{command} --json"))] {
            assert!(
                text.contains("\\né") && !text.contains(|c: char| c.is_control() && c != '\n'),
                "{text:?}"
            );
        }
    }
    let errors = desk.feed("info odd.glb --animation none", "").errors;
    assert!(errors.contains('é') && !errors.trim_end().contains(char::is_control), "{errors:?}");
}
