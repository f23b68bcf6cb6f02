//! Selecting the parts in a region.

use super::outline::Outline;
use super::region::Region;
use super::trial::Trial;
use super::triangles::PartView;
use super::view::View;
use super::visible::Visible;
use super::visitor::ScreenQuery;
use crate::model::Part;
use crate::query::options::Query;
use crate::scene::{InstanceId, World};

pub(in crate::query) fn select<'w>(
    world: &World<'w>,
    query: &Query<'_, Region<'_>>,
    found: &mut dyn FnMut(InstanceId, Part<'w>),
) {
    let region = &query.shape;
    for_each_part(world, query, &mut |part| {
        if Trial::new(&region.outline, part, region.crossing).of_part().selects(region.crossing)
            && Visible::new(world, region, part).is_none_or(|visible| visible.has_any())
        {
            found(part.instance, *part.part);
        }
    });
}

/// Visits the parts whose boxes a region may touch.
pub(super) fn for_each_part<'w>(
    world: &World<'w>,
    Query { shape: region, rules }: &Query<'_, Region<'_>>,
    visit: &mut dyn FnMut(&PartView<'_, 'w>),
) {
    View::of_cursor(region.camera, rules)
        .show(world, &mut Selection { outline: &region.outline, visit });
}

struct Selection<'a, 'w> {
    outline: &'a Outline<'a>,
    visit: &'a mut dyn FnMut(&PartView<'_, 'w>),
}

impl<'a, 'w> ScreenQuery<'w> for Selection<'a, 'w> {
    type Test = &'a Outline<'a>;

    fn test(&self) -> Self::Test {
        self.outline
    }

    fn takes_thin(&self) -> bool {
        true
    }

    fn visit(&mut self, part: &PartView<'_, 'w>) {
        (self.visit)(part);
    }
}
