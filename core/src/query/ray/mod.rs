//! Ray queries: closest, any and all.
//!
//! A [`Search`] is the ray's visitor. With SIMD it takes the traversal that every query takes,
//! compiled for each back end, and on the fastest for each collector. Without, it takes [`small_stack`].

mod packet;
mod search;
mod small_stack;

pub(super) use self::packet::closest_together;
use self::search::Search;
use super::collector::{All, Any, Closest, Collector};
use super::hit::Hit;
use super::hits::Hits;
use super::options::Query;
use super::scope::Scope;
use super::traverse::Descent;
use crate::kernel::{Kernel, Scalar};
use crate::simd::{Backend, Job, Lanes, on};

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
    match (query.rules.kernel, Backend::known_fastest()) {
        (None, Some(lanes)) if cfg!(simd) => on(lanes, cast),
        _ => cast.choose_kernel(),
    }
}

/// One copy of the path serves all the collectors here, which spares code and compile
/// time.
fn cast_on_slower(
    backend: Backend,
    scope: &Scope<'_>,
    query: &Query<'_>,
    collector: &mut dyn Collector,
) {
    if cfg!(simd) {
        backend.run_on_slower(Cast { scope, query, collector: move || collector });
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
        let backend = self.query.rules.kernel.unwrap_or_else(Kernel::best).backend();
        let Some(backend) = backend.filter(|_| cfg!(simd)) else {
            return self.with(Scalar, |search, scope| small_stack::visit(search, scope));
        };
        if let Some(lanes) = backend.as_fastest() {
            return on(lanes, self);
        }
        let Self { scope, query, collector } = self;
        let collector = &mut collector();
        cast_on_slower(backend, scope, query, collector);
        collector.finish(scope, &query.shape)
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
