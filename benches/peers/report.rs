//! What is printed: Markdown tables as the races run, and the ratios at the end.

use serde_json::{Map, Value};

use crate::clock::geometric_mean;

#[derive(Default)]
pub(crate) struct Report(Map<String, Value>);

impl Report {
    pub(crate) fn ratio(&mut self, key: &str, value: f64) {
        self.0.insert(key.into(), ((value * 1e4).round() / 1e4).into());
    }

    /// Their geometric mean, and the greatest as `key_worst`, if there are any.
    pub(crate) fn ratios(&mut self, key: &str, values: &[f64]) {
        if let Some(worst) = values.iter().copied().reduce(f64::max) {
            self.ratio(key, geometric_mean(values.iter().copied()));
            self.ratio(&format!("{key}_worst"), worst);
        }
    }

    pub(crate) fn count(&mut self, key: &str, value: usize) {
        self.0.insert(key.into(), value.into());
    }

    pub(crate) fn print(self, json: bool) {
        let mut table = Table::new("Summary", ["Key", "Figure"]);
        self.0.iter().for_each(|(key, value)| table.row([key.clone(), value.to_string()]));
        table.print();
        if json {
            println!("\n{}", Value::Object(self.0));
        }
    }
}

pub(crate) struct Table {
    title: String,
    rows: Vec<Vec<String>>,
}

impl Table {
    pub(crate) fn new(
        title: impl Into<String>,
        head: impl IntoIterator<Item = impl Into<String>>,
    ) -> Self {
        Self { title: title.into(), rows: vec![head.into_iter().map(Into::into).collect()] }
    }

    pub(crate) fn row(&mut self, cells: impl IntoIterator<Item = String>) {
        self.rows.push(cells.into_iter().collect());
    }

    pub(crate) fn print(&self) {
        let width = |column: usize| self.rows.iter().map(|row| row[column].chars().count()).max();
        let widths: Vec<_> = (0..self.rows[0].len()).filter_map(width).collect();
        println!("\n{}\n", self.title);
        for (nth, row) in self.rows.iter().enumerate() {
            let cells = row.iter().zip(&widths).map(|(cell, width)| format!("| {cell:width$} "));
            println!("{}|", cells.collect::<String>());
            if nth == 0 {
                let rules = widths.iter().map(|width| format!("|{}", "-".repeat(width + 2)));
                println!("{}|", rules.collect::<String>());
            }
        }
    }
}
