//! Runs a job many times, and prints what a call costs.

use core::hint::black_box;

use crate::counter::{self, SPIN_INSTRUCTIONS};
use crate::stack::Paint;

/// The loop that the counter is calibrated against.
const CALIBRATION_TURNS: u32 = 500_000;
/// Another, which must then be counted exactly.
const PROOF_TURNS: u32 = 12_345;

/// Counts instructions, or cycles with the `cycles` feature.
pub struct Meter {
    /// The ticks in `CALIBRATION_TURNS`.
    calibration: u32,
    /// The count for a job that does nothing.
    overhead: u32,
}

impl Meter {
    /// # Panics
    /// If the counter does not count instructions exactly, as without QEMU's `-icount`.
    pub fn calibrated() -> Self {
        let spin = |turns| call(&mut || counter::spin(turns)).0;
        let mut meter = Self { calibration: spin(CALIBRATION_TURNS + 1) - spin(1), overhead: 0 };
        if !cfg!(feature = "cycles") {
            let counted = meter.count(spin(PROOF_TURNS + 1)) - meter.count(spin(1));
            assert_eq!(counted, PROOF_TURNS * SPIN_INSTRUCTIONS, "the counter is not exact");
        }
        meter.overhead = meter.count(call(&mut || ()).0);
        meter
    }

    /// Calls `job` with each input. Prints `name`, the mean count, rounded up, the deepest stack
    /// and the highest count.
    pub fn measure<I, T>(
        &self,
        name: &str,
        inputs: impl IntoIterator<Item = I>,
        mut job: impl FnMut(&I) -> T,
    ) {
        let (mut calls, mut total, mut deepest, mut worst) = (0, 0, 0, 0);
        for input in inputs {
            let (ticks, stack) = call(&mut || _ = black_box(&job(&input)));
            calls += 1;
            let count = self.count(ticks) - self.overhead;
            total += u64::from(count);
            (deepest, worst) = (deepest.max(stack), worst.max(count));
        }
        if calls > 0 {
            board::println!("{name} {} {deepest} {worst}", total.div_ceil(calls));
        }
    }

    fn count(&self, ticks: u32) -> u32 {
        if cfg!(feature = "cycles") {
            return ticks;
        }
        let (scale, divisor) = (CALIBRATION_TURNS * SPIN_INSTRUCTIONS, u64::from(self.calibration));
        ((u64::from(ticks) * u64::from(scale) + divisor / 2) / divisor) as u32
    }
}

/// The ticks and the stack of one call. The optimiser can neither see into it nor move work out.
#[inline(never)]
fn call(job: &mut dyn FnMut()) -> (u32, usize) {
    let job = black_box(job);
    let paint = Paint::below_this_frame();
    let start = counter::start();
    job();
    let ticks = counter::since(start);
    (ticks, paint.depth_used())
}
