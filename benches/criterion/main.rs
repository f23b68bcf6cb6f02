//! `cargo bench`: every kind of work, through the public API, on generated models.
//!
//! To run the `screen` benchmarks on a file of your own, name it in `RAYPICK_MODEL`.

mod baking;
mod geometry;
mod inputs;
mod rays;
mod scenes;
mod screen;
mod skins;

use std::time::Duration;

use criterion::Criterion;

fn main() {
    let mut criterion = Criterion::default()
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_secs(1))
        .sample_size(20)
        .configure_from_args();
    for group in [geometry::run, rays::run, scenes::run, skins::run, screen::run, baking::run] {
        group(&mut criterion);
    }
    criterion.final_summary();
}
