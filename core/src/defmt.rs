//! [`defmt::Format`] for the small public values. They read as with `Debug`, but vectors are arrays.

use defmt::{Format, Formatter, write};

use crate::{Aabb, Plane, Ray, Sphere, Triangle};
use crate::{ClipId, Error, Fragment, Hit, InstanceId, Kernel, Layout, NodeId, PartId, Side, Snap};
use crate::{FaceId, InputTransform, Rotation, Viewport};

/// Each line is a type, a name for its value, and the arguments of [`write!`].
macro_rules! formats {
    ($($type:ty => |$it:ident| ($($arguments:tt)*);)*) => {$(
        impl Format for $type {
            fn format(&self, f: Formatter<'_>) {
                let $it = self;
                write!(f, $($arguments)*);
            }
        }
    )*};
}

formats! {
    NodeId => |it| ("NodeId({=u32})", it.0);
    ClipId => |it| ("ClipId({=u32})", it.0);
    FaceId => |it| ("FaceId({=u32})", it.0);
    PartId => |it| ("PartId({=u32})", it.0);
    InstanceId => |it| (
        "InstanceId {{ index: {=u32}, generation: {=u32} }}",
        it.index, (it.to_bits() >> 32) as u32
    );
    Hit => |it| (
        "Hit {{ instance: {}, part: {}, node: {}, primitive: {=u32}, triangle: {}, \
         distance: {=f32}, point: {}, normal: {}, barycentric: {}, side: {}, offset: {=f32} }}",
        it.instance, it.part, it.node, it.primitive, it.triangle, it.distance, it.point.to_array(),
        it.normal.to_array(), it.barycentric.to_array(), it.side, it.offset
    );
    Fragment => |it| (
        "Fragment {{ x: {=u32}, y: {=u32}, index: {=usize}, depth: {=f32}, barycentric: {} }}",
        it.x, it.y, it.index, it.depth, it.barycentric.to_array()
    );
    Aabb => |it| ("Aabb {{ min: {}, max: {} }}", it.min.to_array(), it.max.to_array());
    Sphere => |it| ("Sphere {{ center: {}, radius: {=f32} }}", it.center.to_array(), it.radius);
    Triangle => |it| ("Triangle {{ corners: {} }}", it.corners.map(|corner| corner.to_array()));
    Plane => |it| (
        "Plane {{ normal: {}, point: {} }}",
        it.normal().to_array(), it.point().to_array()
    );
    Ray => |it| (
        "Ray {{ origin: {}, direction: {}, start: {=f32}, end: {=f32} }}",
        it.origin().to_array(), it.direction().to_array(), it.start(), it.end()
    );
    Viewport => |it| (
        "Viewport {{ origin: {}, size: {}, .. }}",
        it.origin().to_array(), it.size().to_array()
    );
    InputTransform => |it| ("InputTransform({})", it.to_rows());
    Kernel => |it| ("Kernel({=str})", it.name());
}

/// Each line is an enum, with the arguments of [`write!`] for each variant.
macro_rules! variants {
    ($($type:ty { $($variant:pat => ($($arguments:tt)*),)* })*) => {$(
        impl Format for $type {
            fn format(&self, f: Formatter<'_>) {
                match *self {
                    $($variant => write!(f, $($arguments)*),)*
                }
            }
        }
    )*};
}

variants! {
    Side {
        Self::Front => ("Front"),
        Self::Back => ("Back"),
    }
    Layout {
        Self::Fast => ("Fast"),
        Self::Compact => ("Compact"),
    }
    Snap {
        Self::Vertex => ("Vertex"),
        Self::Edge => ("Edge"),
        Self::VertexOrEdge => ("VertexOrEdge"),
        Self::Crease => ("Crease"),
        Self::Corner => ("Corner"),
        Self::Midpoint => ("Midpoint"),
        Self::Center => ("Center"),
    }
    Rotation {
        Self::Deg0 => ("Deg0"),
        Self::Deg90 => ("Deg90"),
        Self::Deg180 => ("Deg180"),
        Self::Deg270 => ("Deg270"),
    }
    Error {
        Self::InvalidArgument(cause) => ("InvalidArgument({=str:?})", cause),
        Self::SingularCamera(matrix) => ("SingularCamera({=str:?})", matrix),
        Self::InvalidVertex { mesh, vertex } =>
            ("InvalidVertex {{ mesh: {=u32}, vertex: {=u32} }}", mesh, vertex),
        Self::IndexOutOfRange { mesh, triangle, index } => (
            "IndexOutOfRange {{ mesh: {=u32}, triangle: {=u32}, index: {=u32} }}",
            mesh, triangle, index
        ),
        Self::InvalidWeights { mesh, vertex } =>
            ("InvalidWeights {{ mesh: {=u32}, vertex: {=u32} }}", mesh, vertex),
        Self::JointOutOfRange { node, joint } =>
            ("JointOutOfRange {{ node: {=u32}, joint: {=u32} }}", node, joint),
        Self::InvalidMesh { mesh, cause } =>
            ("InvalidMesh {{ mesh: {=u32}, cause: {=str:?} }}", mesh, cause),
        Self::InvalidNode { node, cause } =>
            ("InvalidNode {{ node: {=u32}, cause: {=str:?} }}", node, cause),
        Self::NodeCycle { node } => ("NodeCycle {{ node: {=u32} }}", node),
        Self::NoSuchNode(node) => ("NoSuchNode({=u32})", node),
        Self::NoSuchPart(part) => ("NoSuchPart({=u32})", part),
        Self::NotInPose(node) => ("NotInPose({=u32})", node),
        Self::TooLarge(limit) => ("TooLarge({=str:?})", limit),
        Self::BufferSize { needed, given } =>
            ("BufferSize {{ needed: {=usize}, given: {=usize} }}", needed, given),
        Self::NotBaked => ("NotBaked"),
        Self::UnsupportedVersion(version) => ("UnsupportedVersion({=u32})", version),
        Self::Unsupported(what) => ("Unsupported({=str:?})", what),
        Self::Damaged(cause) => ("Damaged({=str:?})", cause),
        Self::SceneFull => ("SceneFull"),
        Self::StaleId => ("StaleId"),
        Self::NoPoseBuffer => ("NoPoseBuffer"),
    }
}
