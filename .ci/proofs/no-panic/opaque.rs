//! Calls whose arguments are unknown to the optimiser.

use core::hint::black_box;

/// Compiles each function into the program, with arguments that the optimiser knows nothing about.
/// Arguments are given by type, or as `_`. After `=>` comes what to do with the result.
macro_rules! prove {
    ($($($path:ident)::+ ($($argument:ty),*) $(=> $then:expr)?;)*) => {$(
        core::hint::black_box::<fn()>(|| {
            let result = $($path)::+($(crate::opaque::any::<$argument>()),*);
            $(let result = $then(result);)?
            core::hint::black_box(&result);
        });
    )*};
}

/// Any value of a type, from a function that the optimiser cannot see into.
pub fn any<T>() -> T {
    black_box::<fn() -> T>(|| halt())()
}

/// Takes a step of an iterator, in whatever state it may be.
pub fn step<I: Iterator>(mut iterator: I) -> (Option<I::Item>, (usize, Option<usize>)) {
    (black_box(&mut iterator).next(), iterator.size_hint())
}

pub fn halt() -> ! {
    loop {
        core::hint::spin_loop();
    }
}
