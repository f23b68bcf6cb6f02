//! Giving a mesh its own copy of just those shared vertices that it uses.

const UNUSED: u32 = u32::MAX;

/// Scratch memory, kept between meshes so that each costs time only for its own indices.
#[derive(Default)]
pub(crate) struct Renumbering {
    new_index: Vec<u32>,
}

impl Renumbering {
    /// Numbers vertices in order of first use, and returns the former number of each.
    ///
    /// Every index must be less than `vertex_count`.
    pub(crate) fn apply(&mut self, indices: &mut [u32], vertex_count: usize) -> Vec<u32> {
        self.new_index.resize(vertex_count.max(self.new_index.len()), UNUSED);
        let mut used = Vec::new();
        for index in indices {
            let new_index = &mut self.new_index[*index as usize];
            if *new_index == UNUSED {
                *new_index = used.len() as u32;
                used.push(*index);
            }
            *index = *new_index;
        }
        for &index in &used {
            self.new_index[index as usize] = UNUSED;
        }
        used
    }
}
