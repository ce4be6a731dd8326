//! The extension's own part of a saved crowd.

pub mod file;
mod links;
mod nodes;
mod props;
mod records;
mod state;
mod values;
mod version_1;

use godot::prelude::*;

pub use self::links::NodeLinks;
use self::records::Records;
pub use self::state::{OpenedSave, Parts, discard, save};
pub use self::values::is_of_the_project;
use crate::report;

/// Warnings printed for one save or load.
const MOST_WARNINGS: usize = 10;

fn warn(manager: &Node, call: &str, warnings: &[String]) {
    warnings.iter().take(MOST_WARNINGS).for_each(|it| report::warning(manager, format_args!("{call}: {it}")));
    if let more @ 1.. = warnings.len().saturating_sub(MOST_WARNINGS) {
        report::warning(manager, format_args!("{call}: the same goes for {more} more values"));
    }
}
