//! The viewer's state in words.

use super::state::Viewer;
use super::tool::Tool;
use crate::report::grouped;

impl Viewer {
    /// The name of what is selected or, for several things, their number.
    pub(crate) fn selected(&self) -> Option<String> {
        let things = match self.tool {
            Tool::Part | Tool::Measure => "parts",
            Tool::Face => "faces",
            Tool::Edge => "edges",
            Tool::Vertex => "vertices",
        };
        match self.selection.len() {
            0 | 1 => self.selection.first().map(|item| item.name(&self.stage)),
            count => Some(format!("{} {things}", grouped(count as u64))),
        }
    }

    /// One line that says what is picked.
    pub(crate) fn status(&self) -> String {
        let stage = &self.stage;
        let hovered = self.hovered().map(|item| item.name(stage)).unwrap_or_default();
        let selected: Vec<_> = match self.tool {
            Tool::Part => self.selection.iter().map(|item| item.name(stage)).collect(),
            _ => self.selected().into_iter().collect(),
        };
        let ([width, height], selected) = (self.size, selected.join(", "));
        let (method, on) = (self.method.name(), Vec::from_iter(&self.switches));
        let mut status = format!(
            "{width}x{height} method=[{method}] on={on:?} hover=[{hovered}] selected=[{selected}]"
        );
        if self.tool != Tool::Part {
            status += &format!(" tool=[{:?}]", self.tool);
        }
        if let marks @ [from, to, ..] = &self.marks()[..] {
            let [first, second] = [0, 1].map(|nth| marks[nth].label(stage));
            status += &format!(" measure=[{first} to {second}: {}]", from.distance_to(to, stage));
        }
        status
    }
}
