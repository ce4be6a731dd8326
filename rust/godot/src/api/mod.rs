//! What scripts see. `CrowdManager` checks arguments and hands them to the parts of its [`crowd::Crowd`], and
//! `frame` runs those parts and calls the game's scripts in between.

mod behavior;
mod crowd;
mod frame;
mod link;
mod manager;
mod post;
mod preview;
mod synchronizer;
mod zone;

use godot::prelude::*;

pub use self::manager::{CrowdManager, NOBODY};
pub use self::preview::PreviewRun;
use crate::scene::ground::GroundEstimate;
use crate::tree;

/// The level that holds `node`: that of its manager or, with none, its scene.
pub fn level_of(node: &Gd<Node>) -> Gd<Node> {
    CrowdManager::serving(node).map_or_else(|| tree::home(node), |manager| manager.bind().host().level)
}

/// What can be told of the ground of that level without reading it.
pub fn estimate_around(node: &Gd<Node>) -> GroundEstimate {
    GroundEstimate::of(level_of(node), CrowdManager::serving(node).map(|it| it.bind().ground_settings()))
}
