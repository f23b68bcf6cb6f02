//! Ray queries: closest, any and all.
//!
//! A [`Search`] is the ray's visitor. With SIMD it takes the traversal that every query takes,
//! compiled for each back end and each collector. Without, it takes [`small_stack`].

mod search;
mod small_stack;

use self::search::Search;
use super::collector::{All, Any, Closest, Collector};
use super::hit::Hit;
use super::hits::Hits;
use super::options::Query;
use super::scope::Scope;
use super::traverse::Descent;
use crate::kernel::{Kernel, Scalar};
use crate::simd::{Backend, Job, Lanes};

// These take a query that has been clipped. They are not generic, so the kernels are compiled here
// and not in the caller's crate. Without SIMD, inlining leaves out the code for other scopes.

#[cfg_attr(simd, inline(never))]
#[cfg_attr(not(simd), inline(always))]
pub(super) fn closest(scope: &Scope<'_>, query: &Query<'_>) -> Option<Hit> {
    cast(scope, query, Closest::default)
}

#[cfg_attr(simd, inline(never))]
#[cfg_attr(not(simd), inline(always))]
pub(super) fn any(scope: &Scope<'_>, query: &Query<'_>) -> bool {
    cast(scope, query, Any::default)
}

#[cfg_attr(simd, inline(never))]
#[cfg_attr(not(simd), inline(always))]
pub(super) fn all(scope: &Scope<'_>, query: &Query<'_>, hits: &mut Hits<'_>) {
    cast(scope, query, || All(hits));
}

#[inline(always)]
fn cast<C: Collector>(
    scope: &Scope<'_>,
    query: &Query<'_>,
    collector: impl FnOnce() -> C,
) -> C::Output {
    let cast = Cast { scope, query, collector };
    match (query.rules.kernel, Backend::known_best()) {
        (None, Some(best)) if cfg!(simd) => best.run(cast),
        _ => cast.choose_kernel(),
    }
}

/// It makes its collector only when it runs, so that it fits in registers until then.
struct Cast<'a, F> {
    scope: &'a Scope<'a>,
    query: &'a Query<'a>,
    collector: F,
}

impl<'a, C: Collector, F: FnOnce() -> C> Cast<'a, F> {
    #[cfg_attr(simd, inline(never))]
    #[cfg_attr(not(simd), inline(always))]
    fn choose_kernel(self) -> C::Output {
        match self.query.rules.kernel.unwrap_or_else(Kernel::best).backend() {
            Some(backend) => backend.run(self),
            None => self.with(Scalar, |search, scope| small_stack::visit(search, scope)),
        }
    }

    #[inline(always)]
    fn with<K>(
        self,
        kernel: K,
        visit: impl FnOnce(&mut Search<'a, K, C>, &Scope<'a>),
    ) -> C::Output {
        let Self { scope, query, collector } = self;
        let search = &mut Search { kernel, query, end: query.shape.end, collector: collector() };
        visit(search, scope);
        search.collector.finish(scope, &query.shape)
    }
}

impl<C: Collector, F: FnOnce() -> C> Job for Cast<'_, F> {
    type Output = C::Output;

    #[inline(always)]
    fn run<L: Lanes>(self, lanes: L) -> C::Output {
        self.with(
            lanes,
            #[inline(always)]
            |search, scope| search.visit(scope),
        )
    }
}
