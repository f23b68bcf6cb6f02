//! One model part: its objects, their colours, and its build.

use std::borrow::Cow;
use std::collections::HashMap;

use glam::DAffine3;

use super::xml::Element;
use crate::error::{FileError, Result, error, refuse};
use crate::import::limits::{self, Budget};
use crate::import::report::{HARMLESS_EXTENSION, Report};
use crate::import::shared::{Part, Vertices};
use crate::import::text::{self, quote};

const PRODUCTION: &str = "http://schemas.microsoft.com/3dmanufacturing/production/2015/06";
const MATERIALS: &str = "http://schemas.microsoft.com/3dmanufacturing/material/2015/02";
const TRIANGLE_SETS: &str = "http://schemas.microsoft.com/3dmanufacturing/trianglesets/2021/07";

const UNITS: [&str; 6] = ["micron", "millimeter", "centimeter", "inch", "foot", "meter"];

/// A build item or a component.
pub(super) struct Reference {
    /// The model part that has the object, if it is another.
    pub(super) path: Option<String>,
    pub(super) id: u32,
    pub(super) transform: DAffine3,
}

#[derive(Default)]
pub(super) struct Object {
    pub(super) id: u32,
    pub(super) vertices: Vertices,
    /// Its name, colour and triangles.
    pub(super) part: Part,
    pub(super) components: Vec<Reference>,
    /// The first thing that is wrong with it, which matters only if it is built.
    pub(super) fault: Option<FileError>,
}

#[derive(Default)]
pub(super) struct Model {
    /// `None` if it is not stated.
    pub(super) unit: Option<&'static str>,
    pub(super) objects: Vec<Object>,
    pub(super) items: Vec<Reference>,
}

/// What an element is, given those around it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Model,
    Resources,
    Colors(u32),
    Object,
    Mesh,
    Vertices,
    Triangles,
    Components,
    Build,
    Other,
}

struct Material {
    name: String,
    color: Option<[u8; 4]>,
}

pub(super) struct Reader<'a> {
    pub(super) model: Model,
    /// Quoted, for messages.
    name: String,
    budget: &'a Budget,
    /// The namespace of the root element.
    core: String,
    path: Vec<Kind>,
    /// By the id of their group.
    materials: HashMap<u32, Vec<Material>>,
}

impl<'a> Reader<'a> {
    pub(super) fn new(name: &str, budget: &'a Budget) -> Self {
        let (model, core, path, materials) = Default::default();
        Self { model, name: quote(name), budget, core, path, materials }
    }

    pub(super) fn visit(&mut self, element: &Element<'_>, report: &mut Report<'_>) -> Result<()> {
        self.path.truncate(element.depth);
        let kind = match self.element(element, report) {
            // The spec puts objects two deep.
            Err(error) if self.path.get(2) == Some(&Kind::Object) && !error.is_too_large() => {
                if let Some(object) = self.model.objects.last_mut().filter(|it| it.fault.is_none())
                {
                    object.fault =
                        Some(error.at(format_args!("{}: byte {}", self.name, element.byte)));
                }
                Kind::Other
            }
            kind => kind?,
        };
        self.path.push(kind);
        Ok(())
    }

    fn element(&mut self, element: &Element<'_>, report: &mut Report<'_>) -> Result<Kind> {
        let (namespace, name) = element.name();
        let Some(&parent) = self.path.last() else {
            return self.root(element, report).map(|()| Kind::Model);
        };
        let is_known = namespace == self.core || namespace == MATERIALS;
        match (parent, if is_known { name } else { "" }) {
            (Kind::Vertices, "vertex") => self.vertex(element, report)?,
            (Kind::Triangles, "triangle") => self.triangle(element, report)?,
            (Kind::Model, "resources") => return Ok(Kind::Resources),
            (Kind::Model, "build") => return Ok(Kind::Build),
            (Kind::Object, "mesh") => return Ok(Kind::Mesh),
            (Kind::Object, "components") => return Ok(Kind::Components),
            (Kind::Mesh, "vertices") => return Ok(Kind::Vertices),
            (Kind::Mesh, "triangles") => return Ok(Kind::Triangles),
            (Kind::Resources, "object") => return self.object(element).map(|()| Kind::Object),
            (Kind::Resources, "basematerials" | "colorgroup") => {
                let [id] = element.values(["id"])?;
                return Ok(index("id", id).map_or(Kind::Other, Kind::Colors));
            }
            (Kind::Colors(group), "base" | "color") => self.material(group, element)?,
            (Kind::Components, "component") => {
                let component = self.reference(element)?;
                self.current().components.push(component);
            }
            (Kind::Build, "item") => {
                let item = self.reference(element)?;
                self.model.items.push(item);
            }
            _ if matches!(name, "beamlattice" | "booleanshape" | "displacementmesh") => report
                .flaw(
                    "skipped beam lattices, boolean shapes or displaced meshes",
                    format_args!("{}, byte {}", self.name, element.byte),
                ),
            _ => {}
        }
        Ok(Kind::Other)
    }

    fn root(&mut self, element: &Element<'_>, report: &mut Report<'_>) -> Result<()> {
        let (namespace, name) = element.name();
        if name != "model" {
            refuse!(Malformed, "the root element is {}, not \"model\"", quote(name));
        }
        self.core = namespace.into();
        let [unit, required] = element.values(["unit", "requiredextensions"])?;
        if let Some(unit) = unit {
            let known = UNITS.into_iter().find(|known| unit.eq_ignore_ascii_case(known));
            self.model.unit =
                Some(known.ok_or_else(|| error!(Malformed, "{} is not a unit", quote(&*unit)))?);
        }
        for prefix in required.unwrap_or_default().split_whitespace() {
            match element.namespace_of(prefix) {
                PRODUCTION => {}
                harmless @ (MATERIALS | TRIANGLE_SETS) => {
                    report.flaw(HARMLESS_EXTENSION, format_args!("{}, {harmless}", self.name));
                }
                other => refuse!(
                    Unsupported,
                    "the required extension {} is not supported and may affect geometry; export \
                     as a plain mesh",
                    quote(if other.is_empty() { prefix } else { other })
                ),
            }
        }
        Ok(())
    }

    fn object(&mut self, element: &Element<'_>) -> Result<()> {
        let [id, name, group, nth] = element.values(["id", "name", "pid", "pindex"])?;
        let part = Part { name: name.unwrap_or_default().into(), ..Part::default() };
        limits::NODES.check(self.model.objects.len() + 1)?;
        self.budget.charge(4, size_of::<Object>())?;
        self.model.objects.push(Object { id: index("id", id)?, part, ..Object::default() });
        self.paint(group, nth)
    }

    /// Only within an object.
    fn current(&mut self) -> &mut Object {
        let last = self.model.objects.len() - 1;
        &mut self.model.objects[last]
    }

    /// Gives the current object a material, if these name one.
    fn paint(&mut self, group: Option<Cow<'_, str>>, nth: Option<Cow<'_, str>>) -> Result<()> {
        let group = index("pid", group).ok().and_then(|group| self.materials.get(&group));
        let nth = index("pindex", nth).unwrap_or(0) as usize;
        if let Some(Material { name, color }) = group.and_then(|group| group.get(nth)) {
            self.budget.charge(name.len(), 2)?;
            let (name, color) = (name.clone(), *color);
            let part = &mut self.current().part;
            (part.material, part.color) = (name, color);
        }
        Ok(())
    }

    fn material(&mut self, group: u32, element: &Element<'_>) -> Result<()> {
        let [name, display, color] = element.values(["name", "displaycolor", "color"])?;
        let color = display.or(color).and_then(|text| parse_color(&text));
        self.budget.charge(4, size_of::<Material>())?;
        let material = Material { name: name.unwrap_or_default().into(), color };
        self.materials.entry(group).or_default().push(material);
        Ok(())
    }

    fn vertex(&mut self, element: &Element<'_>, report: &mut Report<'_>) -> Result<()> {
        let [Some(x), Some(y), Some(z)] = element.values(["x", "y", "z"])? else {
            refuse!(Malformed, "a vertex needs x, y and z");
        };
        let position = [number(&x)?, number(&y)?, number(&z)?];
        self.budget.charge(1, size_of_val(&position))?;
        let Self { model, name, .. } = self;
        let Some(object) = model.objects.last_mut() else { return Ok(()) };
        object.vertices.push(position, report, format_args!("{name}, byte {}", element.byte))
    }

    fn triangle(&mut self, element: &Element<'_>, report: &mut Report<'_>) -> Result<()> {
        if self.current().part.faces.corners().is_empty() {
            let [group, nth] = element.values(["pid", "p1"])?;
            self.paint(group, nth)?;
        }
        let [a, b, c] = element.values(["v1", "v2", "v3"])?;
        let corners = [index("v1", a)?, index("v2", b)?, index("v3", c)?];
        let Object { vertices, part, .. } = self.current();
        let count = vertices.len();
        if let Some(index) = corners.iter().find(|&&index| index as usize >= count) {
            refuse!(Malformed, "vertex {index} is out of range: there are {count}, counted from 0");
        }
        part.faces.push(&corners, report);
        Ok(())
    }

    fn reference(&mut self, element: &Element<'_>) -> Result<Reference> {
        self.budget.charge(2, size_of::<Reference>())?;
        let [id, transform] = element.values(["objectid", "transform"])?;
        Ok(Reference {
            path: element.value_in(PRODUCTION, "path")?.map(String::from),
            id: index("objectid", id)?,
            transform: transform.map_or(Ok(DAffine3::IDENTITY), |text| parse_transform(&text))?,
        })
    }
}

fn number(text: &str) -> Result<f64> {
    text::number(text.trim().as_bytes())
        .ok_or_else(|| error!(Malformed, "{} is not a number", quote(text)))
}

fn index(name: &str, text: Option<Cow<'_, str>>) -> Result<u32> {
    let Some(text) = text else { refuse!(Malformed, "the attribute {name} is missing") };
    text.trim().parse().map_err(|_| error!(Malformed, "{name} is {}, not an index", quote(&*text)))
}

/// Four rows of three, for row vectors: the same numbers as four columns for column vectors.
fn parse_transform(text: &str) -> Result<DAffine3> {
    let numbers: Vec<_> = text.split_whitespace().take(13).map(number).collect::<Result<_>>()?;
    match <[f64; 12]>::try_from(numbers) {
        Ok(numbers) if numbers.iter().all(|&it| (it as f32).is_finite()) => {
            Ok(DAffine3::from_cols_array(&numbers))
        }
        _ => refuse!(Malformed, "the transform {} is not twelve finite numbers", quote(text)),
    }
}

/// `#RRGGBB` or `#RRGGBBAA`. Some CAD programs write an alpha of zero for what is opaque.
fn parse_color(text: &str) -> Option<[u8; 4]> {
    let digits = text.trim().strip_prefix('#')?;
    match (digits.len(), u32::from_str_radix(digits, 16).ok()?.to_be_bytes()) {
        (6, [_, red, green, blue]) | (8, [red, green, blue, 0]) => Some([red, green, blue, 255]),
        (8, color) => Some(color),
        _ => None,
    }
}
