//! A test may pass over a case that rounding could decide either way, but only over a few.

/// Counts the cases that a test could not judge.
#[derive(Default)]
pub(crate) struct CloseCalls {
    cases: usize,
    close: usize,
}

impl CloseCalls {
    /// Counts a case, and returns whether it is too close to judge.
    pub(crate) fn count(&mut self, is_close: bool) -> bool {
        self.cases += 1;
        self.close += usize::from(is_close);
        is_close
    }

    /// Counts a case whose answer is `None` if it is too close to judge.
    pub(crate) fn judged<T>(&mut self, answer: Option<T>) -> Option<T> {
        self.count(answer.is_none());
        answer
    }

    /// That there were cases, and that at most this percentage of them, rounded up, were close.
    #[track_caller]
    pub(crate) fn assert_at_most_percent(&self, percent: usize) {
        let Self { cases, close } = *self;
        assert!(
            close < cases && close <= (cases * percent).div_ceil(100),
            "{close} of {cases} cases were too close to judge"
        );
    }
}
