//! The method of `CrowdPost` that asks its manager.

use godot::prelude::*;

use super::{CrowdManager, NOBODY};
use crate::convert;
use crate::nodes::CrowdPost;

#[godot_api(secondary)]
impl CrowdPost {
    /// The id of its person, or -1 while it has none. They come at the start, or at the next tick for a post that is
    /// added in play. Where crowds share a level, they are of the first that has its role.
    #[func(gd_self)]
    fn get_agent(this: Gd<Self>) -> i64 {
        CrowdManager::all_serving(&this.clone().upcast())
            .iter()
            .find_map(|it| it.bind().snapshot().people().keeper(convert::key(&this)))
            .unwrap_or(NOBODY)
    }
}
