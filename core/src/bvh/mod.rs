//! Eight-wide bounding volume hierarchies: what they are, and how they are traversed, checked and
//! built. Nothing here knows what a leaf holds: an instance, a part or triangles.

pub(crate) mod build;
mod link;
mod node;
mod quality;
mod refit;
mod stack;
mod trail;
mod traverse;
mod tree;
pub(crate) mod validate;

pub(crate) use link::{Child, ChildSlot, Link, MAX_DEPTH, ROOT};
pub(crate) use node::{FloatNode, FloatTree, FloatTreeMut};
pub(crate) use quality::Quality;
pub(crate) use trail::{Order, Trail, TrailVisitor};
pub(crate) use traverse::{BoxTest, Ranks, STOP, next_leaf, traverse};
pub(crate) use tree::{Boxes, Node, Octant, Tree};
