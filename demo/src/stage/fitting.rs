//! Fitting sphere sets. It takes a while, so it has threads of its own.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::thread::{self, JoinHandle};

use raypick::Model;

use super::object::Recipe;
use crate::report::Result;

/// The most spheres that a mesh's sphere set has.
const SPHERES_IN_A_SET: usize = 16;

pub(super) struct Fitting {
    percent: Arc<AtomicU32>,
    thread: JoinHandle<Result<Vec<Model>>>,
}

impl Fitting {
    pub(super) fn start(recipes: Vec<Recipe>) -> Self {
        let percent = Arc::new(AtomicU32::new(0));
        let done = Arc::clone(&percent);
        let fit = move |(nth, recipe): (usize, &Recipe), count: usize| {
            let of_all = |share: f32| (100.0 * (nth as f32 + share) / count as f32) as u32;
            let progress = |share| _ = done.fetch_max(of_all(share), Relaxed);
            progress(0.0);
            recipe(SPHERES_IN_A_SET, &progress)
        };
        let thread = thread::spawn(move || {
            // In the common pool, frames would wait behind this work.
            let pool = rayon::ThreadPoolBuilder::new().build()?;
            pool.install(|| recipes.iter().enumerate().map(|it| fit(it, recipes.len())).collect())
        });
        Self { percent, thread }
    }

    pub(super) fn percent(&self) -> u32 {
        self.percent.load(Relaxed).min(99)
    }

    pub(super) fn is_finished(&self) -> bool {
        self.thread.is_finished()
    }

    /// Waits for a model from each recipe.
    pub(super) fn finish(self) -> Result<Vec<Model>> {
        self.thread.join().map_err(|_| "fitting spheres crashed")?
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;

    use raypick::glam::Affine3;

    use super::*;
    use crate::stage::shapes::Shape;
    use crate::stage::{Kit, Stage};

    #[test]
    fn the_stage_is_free_and_shows_progress_while_spheres_are_fitted() {
        let mut ball = Kit::default().piece("ball", 0, Shape::ball(1.0)).finish().unwrap();
        let (model, gate) = (ball.model.clone(), Arc::new(Barrier::new(2)));
        let halfway = Arc::clone(&gate);
        ball.recipe = Arc::new(move |_, progress| {
            progress(0.5);
            halfway.wait();
            halfway.wait();
            Ok(model.clone())
        });
        let mut stage = Stage::new(vec![(ball, Affine3::IDENTITY)]).unwrap();
        stage.start_fitting();
        gate.wait();
        stage.poll_fitting().unwrap();
        assert_eq!((stage.fitting_percent(), stage.fitted().is_some()), (Some(50), false));
        gate.wait();
        stage.finish_fitting().unwrap();
        assert_eq!((stage.fitting_percent(), stage.fitted().is_some()), (None, true));
    }
}
