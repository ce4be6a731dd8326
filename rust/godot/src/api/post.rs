//! The method of `CrowdPost` that asks its manager.

use godot::prelude::*;

use super::{CrowdManager, NOBODY};
use crate::convert;
use crate::nodes::CrowdPost;

#[godot_api(secondary)]
impl CrowdPost {
    /// The id of its person, or -1 while it has none. They come at the start, or at the next tick for a post that is
    /// added in play.
    #[func(gd_self)]
    fn get_agent(this: Gd<Self>) -> i64 {
        let manager = CrowdManager::serving(&this.clone().upcast());
        manager.and_then(|it| it.bind().snapshot().people().keeper(convert::key(&this))).unwrap_or(NOBODY)
    }
}
