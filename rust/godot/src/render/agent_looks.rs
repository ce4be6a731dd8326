//! How one person is drawn, for a script's stand-in to match.

use gentio_core::{Id, Snapshot};
use gentio_figures::built_in::main_colors;
use gentio_view::{Humanoids, character_of, figure_of, outfit_of};
use godot::prelude::*;

use crate::convert;
use crate::nodes::AgentRole;

/// Empty for a stale id.
pub fn record(snapshot: Snapshot, id: Id, blend: f32, view: &Humanoids) -> VarDictionary {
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
    characters.retain(|character| character.bind().is_baked());
    let (clip, phase) = view.playing(snapshot, &pose);
    record.set("size", convert::to_godot(pose.size));
    record.set("character", &characters.get(character_of(id, characters.len())).cloned().to_variant());
    record.set("clip", &StringName::from(clip));
    record.set("phase", phase);
    record
}
