//! Every query, with every option, on every kind of geometry, against brute force.
//!
//! Rounding leaves some answers open, so each is held between two: whatever is reported must be
//! there, and whatever is surely there must be reported.
//!
//! `RAYPICK_SCALE=10` tries ten times the cases, some with ten times the triangles.
//! `RAYPICK_CASE=N` tries only the case that a failure named.

mod case;
pub(crate) mod distances;
mod geometry;
mod id_buffer;
mod outlines;
mod pictures;
mod rays;
mod regions;
mod rules;
mod snaps;
mod switches;
mod touches;
mod volumes;

use std::panic::{AssertUnwindSafe, catch_unwind};

use raypick_testkit::Random;

use self::case::Case;
use self::geometry::KINDS;
use crate::support::effort;

fn variable(name: &str) -> Option<usize> {
    std::env::var(name).ok().map(|value| value.parse().expect("it is a whole number"))
}

/// `check` returns how many of its answers had to find something.
fn for_each_case(check: impl Fn(&Case, &mut Random) -> usize) {
    let (scale, only) = (variable("RAYPICK_SCALE").unwrap_or(1), variable("RAYPICK_CASE"));
    let numbers = only.map_or(0..KINDS.len() * effort(16) * scale, |only| only..only + 1);
    let (mut failures, mut demands) = (Vec::new(), [0; KINDS.len()]);
    for number in numbers {
        let mut random = Random(number as u64);
        let case = Case::new(number, &mut random);
        match catch_unwind(AssertUnwindSafe(|| check(&case, &mut random))) {
            Ok(count) => demands[number % KINDS.len()] += count,
            Err(_) => {
                failures.push(format!("case {number}: {case}"));
                eprintln!("in case {number}: {case}");
            }
        }
    }
    assert!(failures.is_empty(), "{} failed:\n{}", failures.len(), failures.join("\n"));
    // Spheres have nothing to snap to.
    let idle = demands.iter().filter(|count| **count < effort(16)).count();
    assert!(only.is_some() || idle <= 2, "too little was demanded of some kinds: {demands:?}");
}
