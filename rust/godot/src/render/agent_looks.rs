//! How one person is drawn, for a script's stand-in to match.

use gentio_core::{Id, Snapshot};
use gentio_figures::built_in::main_colors;
use gentio_view::{ClipTable, character_of, figure_of, outfit_of};
use godot::prelude::*;

use crate::convert;
use crate::nodes::AgentRole;

/// The record of `get_agent_looks`, which is the same with or without a camera. Empty for a stale id.
pub fn agent_looks(snapshot: Snapshot, id: Id, blend: f32) -> VarDictionary {
    let mut record = VarDictionary::new();
    let Some(pose) = snapshot.poses().of(id, blend) else { return record };
    let role = convert::node_of::<AgentRole>(snapshot.role_rows()[pose.role as usize].key);
    let figure = figure_of(&pose, role.as_ref().is_some_and(|role| role.bind().is_dog()));
    for (name, [r, g, b, _]) in main_colors(figure, outfit_of(id)) {
        record.set(name, Color::from_rgba8(r, g, b, u8::MAX));
    }
    let mut characters = role
        .map(|role| role.bind().listed_characters().map(|it| it.1).collect::<Vec<_>>())
        .unwrap_or_default();
    characters.retain(|character| character.bind().clip_table().is_some());
    let character = characters.get(character_of(id, characters.len()));
    let bound = character.map(Gd::bind);
    let table = bound.as_ref().and_then(|it| it.clip_table()).unwrap_or_else(|| ClipTable::of_figure(figure));
    let (clip, phase) = table.playing(snapshot, &pose, blend);
    record.set("size", convert::to_godot(pose.size));
    record.set("character", &character.cloned().to_variant());
    record.set("clip", &StringName::from(clip));
    record.set("phase", phase);
    record
}
