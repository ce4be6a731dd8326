//! What a bake leaves out.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;

/// Each with the nodes, materials or animations that have it.
#[derive(Default)]
pub struct Omissions(BTreeMap<String, BTreeSet<String>>);

impl Omissions {
    pub fn note(&mut self, what: impl Display, of: impl Display) {
        self.0.entry(what.to_string()).or_default().insert(format!("\"{of}\""));
    }

    pub fn lines(self) -> impl Iterator<Item = String> {
        self.0.into_iter().map(|(what, of)| format!("{what} ({})", Vec::from_iter(of).join(", ")))
    }
}
