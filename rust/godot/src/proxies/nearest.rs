//! Finds the people nearest to the players.

use std::collections::HashSet;

use gentio_core::{Id, Selection, Snapshot};
use godot::prelude::*;

use crate::scene;

/// Up to `count` people whom `counts` takes, within `reach` metres of a player in the world of `manager`, the
/// nearest first. `counts` refuses no more than `most_skipped`.
pub fn near_players(
    manager: &Node3D,
    snapshot: Snapshot,
    count: usize,
    reach: f32,
    most_skipped: usize,
    counts: impl Fn(Id) -> bool,
) -> Vec<Id> {
    let (mut found, mut seen) = (Vec::new(), HashSet::new());
    for player in scene::players(manager).into_iter().filter(|_| count > 0) {
        let near = snapshot
            .nearby()
            .nearest(player, count + most_skipped, reach, &Selection::ALL)
            .unwrap_or_default();
        let measured = |id| Some((snapshot.people().position(id)?.distance(player), id));
        found.extend(near.into_iter().filter(|&id| counts(id)).filter_map(measured));
    }
    found.sort_by(|a, b| a.0.total_cmp(&b.0));
    found.into_iter().map(|it| it.1).filter(|&id| seen.insert(id)).take(count).collect()
}
