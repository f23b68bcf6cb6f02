//! Everything that can go wrong.

use core::fmt;

/// The result of anything that checks its input.
pub type Result<T, E = Error> = core::result::Result<T, E>;

/// Why a call was refused. A call that fails changes nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// An argument is NaN, infinite, or outside what it can mean. The text says which and how.
    InvalidArgument(&'static str),
    /// A camera matrix has no inverse. The text says which.
    SingularCamera(&'static str),
    /// A vertex or one of its morph offsets is NaN, infinite or beyond 10¹⁸.
    InvalidVertex {
        /// The index of the mesh.
        mesh: u32,
        /// The index of the vertex in that mesh.
        vertex: u32,
    },
    /// A triangle uses a vertex that its mesh does not have.
    IndexOutOfRange {
        /// The index of the mesh.
        mesh: u32,
        /// The index of the triangle in that mesh.
        triangle: u32,
        /// The vertex that it asks for.
        index: u32,
    },
    /// The skin weights of a vertex are negative, not finite, or sum to zero.
    InvalidWeights {
        /// The index of the mesh.
        mesh: u32,
        /// The index of the vertex in that mesh.
        vertex: u32,
    },
    /// A mesh uses a joint that the skin of the node placing it does not have.
    JointOutOfRange {
        /// The index of the node.
        node: u32,
        /// The highest joint that the mesh uses.
        joint: u32,
    },
    /// The arrays of a mesh do not fit together.
    InvalidMesh {
        /// The index of the mesh.
        mesh: u32,
        /// What is wrong with it.
        cause: &'static str,
    },
    /// A node refers to something that is not there, or holds a number that is not finite.
    InvalidNode {
        /// The index of the node.
        node: u32,
        /// What is wrong with it.
        cause: &'static str,
    },
    /// A node is its own ancestor.
    NodeCycle {
        /// The index of a node on the cycle.
        node: u32,
    },
    /// The model has no node with this index.
    NoSuchNode(u32),
    /// A model is past a limit of the format. The text names the limit.
    TooLarge(&'static str),
    /// A buffer has the wrong length.
    BufferSize {
        /// The number of elements that the call needs.
        needed: usize,
        /// The number that it was given.
        given: usize,
    },
    /// The bytes do not begin as a baked model does.
    NotBaked,
    /// The baked model needs a later release of this library.
    UnsupportedVersion(u32),
    /// The baked model needs something that this build lacks. The text names it.
    Unsupported(&'static str),
    /// The baked model is cut short or changed. The text says where it shows.
    Damaged(&'static str),
    /// The scene has no room for another instance.
    SceneFull,
    /// The id is not that of an instance in this scene; it may have been removed.
    StaleId,
    /// The instance cannot be posed, or its parts changed, until it is given a pose buffer.
    NoPoseBuffer,
    /// The model has no part with this index.
    NoSuchPart(u32),
    /// The instance's sparse pose buffer does not hold the node with this index.
    NotInPose(u32),
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::InvalidArgument(cause) => f.write_str(cause),
            Self::SingularCamera(matrix) => write!(f, "the camera's {matrix} matrix is singular"),
            Self::InvalidVertex { mesh, vertex } => {
                write!(f, "mesh {mesh}, vertex {vertex}: a coordinate is NaN or beyond 1e18")
            }
            Self::IndexOutOfRange { mesh, triangle, index } => {
                write!(f, "mesh {mesh}, triangle {triangle}: vertex index {index} is out of range")
            }
            Self::InvalidWeights { mesh, vertex } => write!(
                f,
                "mesh {mesh}, vertex {vertex}: skin weights are negative, not finite or sum to zero"
            ),
            Self::JointOutOfRange { node, joint } => {
                write!(f, "node {node}: its mesh uses joint {joint}, which its skin does not have")
            }
            Self::InvalidMesh { mesh, cause } => write!(f, "mesh {mesh}: {cause}"),
            Self::InvalidNode { node, cause } => write!(f, "node {node}: {cause}"),
            Self::NodeCycle { node } => write!(f, "node {node} is its own ancestor (a cycle)"),
            Self::NoSuchNode(node) => write!(f, "the model has no node {node}"),
            Self::NoSuchPart(part) => write!(f, "the model has no part {part}"),
            Self::NotInPose(node) => write!(f, "the sparse pose buffer does not hold node {node}"),
            Self::TooLarge(limit) => write!(f, "too large: {limit}"),
            Self::BufferSize { needed, given } => {
                write!(f, "the buffer has {given} elements, but {needed} are needed")
            }
            Self::NotBaked => f.write_str("not a baked raypick model"),
            Self::UnsupportedVersion(version) => {
                write!(f, "the model is in format version {version}, which needs a later raypick")
            }
            Self::Unsupported(what) => write!(f, "the model needs {what}"),
            Self::Damaged(cause) => write!(f, "the baked model is damaged: {cause}"),
            Self::SceneFull => f.write_str("the scene is full"),
            Self::StaleId => f.write_str("the instance id is stale: it is not in this scene"),
            Self::NoPoseBuffer => f.write_str("the instance has no pose buffer"),
        }
    }
}

impl core::error::Error for Error {}

/// `Ok` if the condition holds.
#[inline(always)]
pub(crate) fn ensure(condition: bool, otherwise: Error) -> Result<()> {
    if condition { Ok(()) } else { Err(otherwise) }
}

/// `Ok` if an argument is as it should be.
#[inline(always)]
pub(crate) fn require(condition: bool, otherwise: &'static str) -> Result<()> {
    ensure(condition, Error::InvalidArgument(otherwise))
}
