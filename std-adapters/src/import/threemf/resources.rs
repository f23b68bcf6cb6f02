//! Finding the objects that the build uses, in whichever model part they are.

use std::collections::HashMap;
use std::mem;

use glam::DAffine3;

use super::model::{Model, Object, Reader, Reference};
use super::package::Package;
use crate::error::{Result, error, refuse};
use crate::import::limits::Budget;
use crate::import::report::{NEVER_READ, Report};
use crate::import::text::quote;

/// A build item or a component whose object has been found.
pub(super) struct Link {
    pub(super) object: usize,
    pub(super) transform: DAffine3,
}

pub(super) struct Resources {
    pub(super) unit: &'static str,
    pub(super) build: Vec<Link>,
    /// Those that are used, each with its components. None contains itself.
    pub(super) objects: Vec<(Object, Vec<Link>)>,
    /// How many items and components the build unfolds into, or `usize::MAX` if more.
    pub(super) node_count: usize,
}

pub(super) fn read(bytes: &[u8], budget: &Budget, report: &mut Report<'_>) -> Result<Resources> {
    let mut package = Package::open(bytes, budget)?;
    let (root, total) = (package.root()?, package.model_bytes());
    let (parts, used, homes) = Default::default();
    let mut finder = Finder { package, budget, unit: None, parts, used, homes, done: 0, total };
    let (part, items) = (finder.package.find(&root)?, finder.read_part(&root, report)?);
    let build = finder.link(part, items, report)?;

    let mut links = Vec::new();
    while let Some(object) = finder.used.get_mut(links.len()) {
        let components = mem::take(&mut object.components);
        links.push(finder.link(finder.homes[links.len()], components, report)?);
    }
    let mut unused = Vec::from_iter(finder.parts.values().flat_map(|part| part.unused.values()));
    report.skip("objects that are not in the build", unused.len());
    unused.sort_by_key(|object| object.id);
    unused.iter().flat_map(|object| &object.fault).for_each(|it| report.flaw(NEVER_READ, it));

    let sizes = unfolded_sizes(&links, &finder.used)?;
    let node_count = build.iter().map(|item| sizes[item.object]).fold(0, usize::saturating_add);
    let objects = finder.used.into_iter().zip(links).collect();
    Ok(Resources { unit: finder.unit.unwrap_or(DEFAULT_UNIT), build, objects, node_count })
}

const DEFAULT_UNIT: &str = "millimeter";

/// The objects of a model part, by their ids.
struct ModelPart {
    name: String,
    unused: HashMap<u32, Object>,
    used: HashMap<u32, usize>,
}

struct Finder<'a> {
    package: Package<'a>,
    budget: &'a Budget,
    /// That of the root.
    unit: Option<&'static str>,
    /// Those that have been read.
    parts: HashMap<usize, ModelPart>,
    used: Vec<Object>,
    /// The part that each of those came from.
    homes: Vec<usize>,
    /// Unpacked bytes, for progress.
    done: u64,
    total: u64,
}

impl Finder<'_> {
    /// Returns its build items, which count only in the root.
    fn read_part(&mut self, name: &str, report: &mut Report<'_>) -> Result<Vec<Reference>> {
        let (mut reader, done, total) = (Reader::new(name, self.budget), self.done, self.total);
        self.done += self.package.read(name, |element| {
            report.advance(((done + element.byte) >> 10) as usize, (total >> 10) as usize);
            reader.visit(element, report)
        })?;
        let (Model { unit, objects, items }, quoted) = (reader.model, quote(name));
        let root_unit = *self.unit.get_or_insert(unit.unwrap_or(DEFAULT_UNIT));
        if let Some(unit) = unit.filter(|&unit| unit != root_unit) {
            refuse!(Unsupported, "{quoted}: its unit is {unit}, but the build's is {root_unit}");
        }
        let mut unused = HashMap::new();
        for object in objects {
            if let Some(Object { id, .. }) = unused.insert(object.id, object) {
                refuse!(Malformed, "{quoted}: two objects have the id {id}");
            }
        }
        let part = ModelPart { name: quoted, unused, used: HashMap::new() };
        self.parts.insert(self.package.find(name)?, part);
        Ok(items)
    }

    /// Follows references that are written in the part `home`.
    fn link(
        &mut self,
        home: usize,
        references: Vec<Reference>,
        report: &mut Report<'_>,
    ) -> Result<Vec<Link>> {
        let link = |Reference { path, id, transform }| {
            let part = path.as_deref().map_or(Ok(home), |path| self.package.find(path))?;
            if let Some(path) = path.filter(|_| !self.parts.contains_key(&part)) {
                self.read_part(&path, report)?;
            }
            Ok(Link { object: self.take(part, id)?, transform })
        };
        references.into_iter().map(link).collect()
    }

    /// The index of an object among those that are used.
    fn take(&mut self, home: usize, id: u32) -> Result<usize> {
        let Some(ModelPart { name, unused, used }) = self.parts.get_mut(&home) else {
            refuse!(Malformed, "object {id} is in no model part");
        };
        if let Some(mut object) = unused.remove(&id) {
            object.fault.take().map_or(Ok(()), Err)?;
            used.insert(id, self.used.len());
            self.used.push(object);
            self.homes.push(home);
        }
        used.get(&id).copied().ok_or_else(|| error!(Malformed, "{name} has no object {id}"))
    }
}

/// How many nodes each object unfolds into, without unfolding it.
fn unfolded_sizes(components: &[Vec<Link>], objects: &[Object]) -> Result<Vec<usize>> {
    const UNKNOWN: usize = 0;
    let (mut sizes, mut is_open) = (vec![UNKNOWN; objects.len()], vec![false; objects.len()]);
    let mut path = Vec::new();
    for start in 0..objects.len() {
        path.extend((sizes[start] == UNKNOWN).then(|| (start, components[start].iter())));
        while let Some((object, rest)) = path.last_mut() {
            is_open[*object] = true;
            match rest.map(|link| link.object).find(|&child| sizes[child] == UNKNOWN) {
                Some(child) if is_open[child] => {
                    let id = objects[child].id;
                    refuse!(Malformed, "object {id} contains itself: the components form a cycle");
                }
                Some(child) => path.push((child, components[child].iter())),
                None => {
                    let children = components[*object].iter().map(|link| sizes[link.object]);
                    sizes[*object] = children.fold(1, usize::saturating_add);
                    path.pop();
                }
            }
        }
    }
    Ok(sizes)
}
