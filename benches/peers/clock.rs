//! Timing that holds up on a shared machine: contenders take turns, and each keeps its best.

use std::time::Instant;

use cpu_time::ThreadTime;

pub(crate) const ROUNDS: usize = 5;

/// The processor time that this thread spends on some work, in seconds.
pub(crate) fn on_thread(work: impl FnOnce()) -> f64 {
    let start = ThreadTime::now();
    work();
    start.elapsed().as_secs_f64()
}

/// The time on the wall, for work on several threads. Dropping its result is not counted.
pub(crate) fn on_wall<T>(work: impl FnOnce() -> T) -> f64 {
    let start = Instant::now();
    let result = std::hint::black_box(work());
    let seconds = start.elapsed().as_secs_f64();
    drop(result);
    seconds
}

/// For each contender, the sum over the chunks of its best time in [`ROUNDS`] rounds.
/// `time` is given the contender and the chunk.
///
/// A round goes through all the chunks before the next starts, so that no chunk is replayed while
/// the caches and the branch predictor still remember it.
pub(crate) fn race(
    contenders: usize,
    chunks: usize,
    mut time: impl FnMut(usize, usize) -> f64,
) -> Vec<f64> {
    let mut best = vec![vec![f64::INFINITY; chunks]; contenders];
    for _ in 0..ROUNDS {
        for chunk in 0..chunks {
            for (contender, best) in best.iter_mut().enumerate() {
                best[chunk] = best[chunk].min(time(contender, chunk));
            }
        }
    }
    best.iter().map(|chunks| chunks.iter().sum()).collect()
}

pub(crate) fn geometric_mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let logs: Vec<_> = values.into_iter().map(f64::ln).collect();
    (logs.iter().sum::<f64>() / logs.len() as f64).exp()
}
