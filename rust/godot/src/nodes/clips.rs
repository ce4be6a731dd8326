//! The clips that the people of a manager have.

use std::sync::Arc;

use gentio_core::STANDARD_CLIPS;
use gentio_figures::built_in::Figure;
use gentio_view::ClipTable;
use godot::prelude::*;

use super::AgentRole;

pub fn names(manager: &Node) -> Vec<String> {
    let mut known = Vec::new();
    visit_tables(manager, |table| {
        table.clips.iter().for_each(|it| known.extend((!known.contains(&it.name)).then(|| it.name.clone())));
    });
    known
}

/// `clip` is in lower case.
pub fn check(manager: &Node, clip: &str) -> Result<(), String> {
    let known = names(manager);
    match known.iter().any(|name| name == clip) {
        true => Ok(()),
        false => Err(format!("nobody has a clip \"{clip}\". Use one of these: {}", known.join(", "))),
    }
}

/// For those of `clips` that nobody in the crowd of `manager` can play.
pub fn problems(manager: Option<&Node>, clips: &[Arc<str>]) -> impl Iterator<Item = String> {
    let own = clips.iter().filter(|clip| !STANDARD_CLIPS.contains(&&***clip));
    own.filter_map(move |clip| check(manager?, clip).err())
}

/// That of the built-in people, and those of the roles' characters.
pub fn visit_tables(manager: &Node, mut visit: impl FnMut(&ClipTable)) {
    visit(ClipTable::of_figure(Figure::Man));
    for role in AgentRole::under(manager) {
        role.bind()
            .listed_characters()
            .filter_map(|it| it.1.bind().contents().ok())
            .for_each(|it| visit(&it.table));
    }
}
