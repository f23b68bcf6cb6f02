//! The rules for what a query counts.

use core::ffi::c_void;

use raypick_core::{Hit, Query, Ray, Snap};

use crate::hit::RaypickHit;
use crate::memory::array;
use crate::shapes::RaypickPlane;
use crate::status::*;

/// Ignores triangles that are seen from the back.
pub const RAYPICK_CULL_BACK: u32 = 1;
/// For rays: stops at the bounding spheres, with at most one hit for each part.
pub const RAYPICK_SPHERES: u32 = 2;
/// For `raypick_touch`: prefers a visible vertex within the radius, even to a direct hit.
pub const RAYPICK_SNAP_VERTEX: u32 = 4;
/// For `raypick_touch`: the same for an edge. With both, a vertex comes first.
pub const RAYPICK_SNAP_EDGE: u32 = 8;
/// For rectangles and lassos: also selects the parts that are only partly inside.
pub const RAYPICK_CROSSING: u32 = 16;

const ALL_FLAGS: u32 = 2 * RAYPICK_CROSSING - 1;

/// Says whether a candidate counts. It sees them in no particular order, and may see some that do
/// not win. It must return, and must not change the scene or touch the query's other arguments.
pub type RaypickFilter =
    Option<unsafe extern "C" fn(candidate: *const RaypickHit, context: *mut c_void) -> bool>;

/// Rules for any query. Start from `{0}`: that, like a null pointer, counts everything.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct RaypickOptions {
    /// `RAYPICK_CULL_BACK` and the like. Those for other kinds of query are ignored.
    pub flags: u32,
    /// Layers not to look at. To look only at some, give the complement of their bits.
    pub skip_layers: u32,
    /// What is behind any of these is ignored, as in a section view.
    pub clip_planes: *const RaypickPlane,
    /// How many there are, up to 4,096. A query takes up to 96 bytes of stack for each.
    pub clip_plane_count: usize,
    /// For alpha cut-outs, or to skip parts. May be null.
    pub filter: RaypickFilter,
    /// Passed to the filter.
    pub context: *mut c_void,
    /// Must be zero.
    pub reserved: [usize; 6],
}

impl RaypickOptions {
    pub(crate) const DEFAULT: Self = Self {
        flags: 0,
        skip_layers: 0,
        clip_planes: core::ptr::null(),
        clip_plane_count: 0,
        filter: None,
        context: core::ptr::null_mut(),
        reserved: [0; _],
    };
}

/// Options whose pointers have been vouched for.
#[derive(Clone, Copy)]
pub(crate) struct Rules<'a>(&'a RaypickOptions);

impl<'a> Rules<'a> {
    /// # Safety
    /// During `'a`, the options point to as many planes as they say, and their filter can be called
    /// with their context.
    pub(crate) unsafe fn new(options: Option<&'a RaypickOptions>) -> Result<Self> {
        let options = options.unwrap_or(&RaypickOptions::DEFAULT);
        let known = options.flags & !ALL_FLAGS == 0 && options.reserved.iter().all(|it| *it == 0);
        ensure(known, RAYPICK_ERROR_ARGUMENT).map(|()| Self(options))
    }

    pub(crate) fn has(self, flag: u32) -> bool {
        self.0.flags & flag != 0
    }

    pub(crate) fn snap(self) -> Option<Snap> {
        match (self.has(RAYPICK_SNAP_VERTEX), self.has(RAYPICK_SNAP_EDGE)) {
            (true, true) => Some(Snap::VertexOrEdge),
            (true, false) => Some(Snap::Vertex),
            (false, true) => Some(Snap::Edge),
            (false, false) => None,
        }
    }

    /// Calls `ask` once, with a query of any shape under these rules.
    #[inline(always)]
    pub(crate) fn ask<Shape: Copy, T>(
        self,
        shape: Shape,
        ask: impl FnOnce(Query<'_, Shape>) -> Result<T>,
    ) -> Result<T> {
        let RaypickOptions { skip_layers, clip_planes, clip_plane_count, filter, context, .. } =
            *self.0;
        // SAFETY: the promise made to `new`.
        let planes = unsafe { array(clip_planes, clip_plane_count) }?;
        // SAFETY: the same.
        let filter =
            filter.map(|it| move |hit: &Hit| unsafe { it(&RaypickHit::new(hit), context) });

        let mut query = Query::new(shape).layers(!skip_layers);
        if self.has(RAYPICK_CULL_BACK) {
            query = query.cull_back();
        }
        if let Some(filter) = &filter {
            query = query.filter(filter);
        }
        let (mut ask, mut answer) = (Some(ask), None);
        RaypickPlane::with_normalized(planes, &mut |planes| {
            answer = ask.take().map(|ask| ask(query.clip_planes(planes))).transpose()?;
            Ok(())
        })?;
        found(answer)
    }

    /// The same for a ray, which may stop at spheres.
    #[inline(always)]
    pub(crate) fn cast<T>(self, ray: Ray, ask: impl FnOnce(Query<'_>) -> Result<T>) -> Result<T> {
        ensure(cfg!(feature = "spheres") || !self.has(RAYPICK_SPHERES), RAYPICK_ERROR_UNSUPPORTED)?;
        self.ask(ray, |query| {
            #[cfg(feature = "spheres")]
            let query = if self.has(RAYPICK_SPHERES) { query.spheres() } else { query };
            ask(query)
        })
    }
}
