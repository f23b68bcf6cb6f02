//! Buffers, buffer views and accessors, each loaded or unpacked once and only if it is needed.

use std::cell::{OnceCell, RefCell};
use std::collections::HashSet;
use std::path::PathBuf;

use super::accessor::{Accessor, Component, Layout};
use super::schema::{self, Root};
use super::{meshopt, uri};
use crate::FileErrorKind;
use crate::error::{Result, at, error, refuse};
use crate::import::file::{Folder, read_start};
use crate::import::limits::Budget;
use crate::import::text::quote;

pub(super) struct Data<'a> {
    pub(super) root: &'a Root,
    pub(super) budget: &'a Budget,
    binary_chunk: Option<&'a [u8]>,
    folder: Folder<'a>,
    files_read: RefCell<HashSet<PathBuf>>,
    buffers: Cache,
    decompressed_views: Cache,
    expanded_accessors: Cache,
}

impl<'a> Data<'a> {
    pub(super) fn new(
        root: &'a Root,
        binary_chunk: Option<&'a [u8]>,
        folder: Folder<'a>,
        budget: &'a Budget,
    ) -> Self {
        Self {
            root,
            budget,
            binary_chunk,
            folder,
            files_read: RefCell::default(),
            buffers: Cache::new(root.buffers.len()),
            decompressed_views: Cache::new(root.buffer_views.len()),
            expanded_accessors: Cache::new(root.accessors.len()),
        }
    }

    /// The accessor `index`, whose elements must have `N` components.
    pub(super) fn accessor<const N: usize>(&self, index: usize) -> Result<Accessor<'_, N>> {
        let accessor = self.root.item(&self.root.accessors, "accessors", index)?;
        let open = || {
            let layout = layout_of(accessor)?;
            if let (Some(view), None) = (accessor.buffer_view, &accessor.sparse) {
                return self.elements(view, accessor.byte_offset, layout);
            }
            let bytes = self.expanded_accessors.get(index, || self.expand(accessor, layout))?;
            Accessor::new(bytes, 0, 0, layout)
        };
        at!(open(), "accessors[{index}]")
    }

    /// Every element of an accessor, as finite numbers.
    pub(super) fn floats<const N: usize>(&self, index: usize) -> Result<Vec<[f32; N]>> {
        let accessor = self.accessor::<N>(index)?;
        self.budget.charge(accessor.count(), size_of::<[f32; N]>())?;
        let mut elements = Vec::with_capacity(accessor.count());
        for element in 0..accessor.count() {
            elements.push(at!(accessor.floats(element), "accessors[{index}]")?);
        }
        Ok(elements)
    }

    pub(super) fn view(&self, index: usize) -> Result<&[u8]> {
        let view = self.root.item(&self.root.buffer_views, "bufferViews", index)?;
        let plain = || self.range(view.buffer, view.byte_offset, view.byte_length);
        let bytes = match &view.extensions.meshopt {
            None => plain(),
            Some(packed) => {
                let decoded = self.decompressed_views.get(index, || {
                    let stream =
                        self.range(packed.buffer, packed.byte_offset, packed.byte_length)?;
                    meshopt::decode(stream, packed, self.budget)
                });
                // A fallback buffer, which need not exist, is for readers that lack the codec.
                decoded.or_else(|error| match error.kind() {
                    FileErrorKind::Unsupported => plain().map_err(|_| error),
                    _ => Err(error),
                })
            }
        };
        at!(bytes, "bufferViews[{index}]")
    }

    fn elements<const N: usize>(
        &self,
        view: usize,
        offset: usize,
        layout: Layout<N>,
    ) -> Result<Accessor<'_, N>> {
        let bytes = self.view(view)?;
        Accessor::new(bytes, offset, self.root.buffer_views[view].byte_stride, layout)
    }

    /// Writes out an accessor that is sparse, or all zeros for want of a buffer view.
    fn expand<const N: usize>(
        &self,
        accessor: &schema::Accessor,
        layout: Layout<N>,
    ) -> Result<Vec<u8>> {
        let base =
            accessor.buffer_view.map(|view| self.elements(view, accessor.byte_offset, layout));
        let (base, size) = (base.transpose()?, layout.element_size());
        self.budget.charge(layout.count, size)?;
        let mut bytes = vec![0; layout.count * size];
        if let Some(base) = base {
            let elements = bytes.chunks_exact_mut(size).enumerate();
            elements.for_each(|(index, element)| element.copy_from_slice(base.bytes(index)));
        }

        let Some(schema::Sparse { count, ref indices, ref values }) = accessor.sparse else {
            return Ok(bytes);
        };
        let component = Component::from_code(indices.component_type)?;
        let index_layout = Layout::<1> { component, normalized: false, count };
        let indices = self.elements(indices.buffer_view, indices.byte_offset, index_layout)?;
        let values =
            self.elements(values.buffer_view, values.byte_offset, Layout { count, ..layout })?;
        self.budget.charge(count, size)?;
        for entry in 0..count {
            let [index] = indices.integers(entry)?;
            let Some(element) = bytes.chunks_exact_mut(size).nth(index as usize) else {
                refuse!(Malformed, "the sparse index {index} is past {} elements", layout.count);
            };
            element.copy_from_slice(values.bytes(entry));
        }
        Ok(bytes)
    }

    fn range(&self, buffer: usize, offset: usize, length: usize) -> Result<&[u8]> {
        let bytes = self.buffer(buffer)?;
        bytes.get(offset..offset.saturating_add(length)).ok_or_else(|| {
            let size = bytes.len();
            error!(
                Malformed,
                "{length} bytes from byte {offset} run past the {size} of buffers[{buffer}], \
                 which may be truncated"
            )
        })
    }

    /// A buffer, up to its stated length.
    fn buffer(&self, index: usize) -> Result<&[u8]> {
        let schema::Buffer { uri, byte_length } =
            self.root.item(&self.root.buffers, "buffers", index)?;
        let bytes = match (uri, self.binary_chunk) {
            (Some(uri), _) => self.buffers.get(index, || match uri.strip_prefix("data:") {
                Some(data) => uri::embedded_bytes(data),
                None => at!(self.read_file(uri, *byte_length), "{}", quote(uri)),
            }),
            (None, Some(chunk)) if index == 0 => Ok(chunk),
            (None, _) => Err(error!(Malformed, "there is neither a URI nor a binary chunk")),
        };
        let bytes = at!(bytes, "buffers[{index}]")?;
        Ok(bytes.get(..*byte_length).unwrap_or(bytes))
    }

    fn read_file(&self, uri: &str, length: usize) -> Result<Vec<u8>> {
        let path = uri::file_path(uri, self.folder)?;
        // A file counts as input only once, however many buffers name it.
        let is_new = self.files_read.borrow_mut().insert(path.clone());
        if !is_new {
            self.budget.charge(length, 1)?;
        }
        let bytes = read_start(&path, length)?;
        if bytes.starts_with(b"version https://git-lfs") {
            refuse!(Malformed, "this is a Git LFS pointer, not the data; run `git lfs pull`");
        }
        if is_new {
            self.budget.add_input(bytes.len());
        }
        Ok(bytes)
    }
}

fn layout_of<const N: usize>(accessor: &schema::Accessor) -> Result<Layout<N>> {
    let expected = match N {
        1 => "SCALAR",
        2 => "VEC2",
        3 => "VEC3",
        4 => "VEC4",
        _ => "MAT4",
    };
    if accessor.shape != expected {
        refuse!(Malformed, "the type is {}, but {expected} is needed", quote(&accessor.shape));
    }
    let component = Component::from_code(accessor.component_type)?;
    Ok(Layout { component, normalized: accessor.normalized, count: accessor.count })
}

/// Bytes made on first use, for each item of one of the file's arrays.
struct Cache(Vec<OnceCell<Vec<u8>>>);

impl Cache {
    fn new(items: usize) -> Self {
        Self(vec![OnceCell::new(); items])
    }

    fn get(&self, index: usize, make: impl FnOnce() -> Result<Vec<u8>>) -> Result<&[u8]> {
        if let Some(bytes) = self.0[index].get() {
            return Ok(bytes);
        }
        let bytes = make()?;
        Ok(self.0[index].get_or_init(|| bytes))
    }
}
