//! The methods of the regions and links that a script opens and closes.

use godot::prelude::*;

use super::CrowdManager;
use crate::convert;
use crate::scene::ground;

#[godot_api(secondary)]
impl CrowdManager {
    /// Opens or closes a [NavigationRegion3D] or a [NavigationLink3D], as a traffic light does. While it is closed
    /// people gather at its edge, and those who are on it finish crossing. A region that is disabled is no ground
    /// of its own, and so can mark a crossing on any other.
    #[func]
    fn set_crossing_open(&mut self, crossing: Variant, open: bool) {
        if let Some(node) = self.checked("set_crossing_open", crossing_in(&crossing)) {
            self.crowd.links.note(&self.host().level, &node);
            self.crowd.proxies.crossings.set(node.instance_id(), open);
        }
    }

    /// False after [method set_crossing_open] has closed it.
    #[func]
    fn is_crossing_open(&self, crossing: Variant) -> bool {
        self.checked("is_crossing_open", crossing_in(&crossing))
            .is_some_and(|node| self.crowd.proxies.crossings.is_open(node.instance_id()))
    }

    /// Those who are on a [NavigationRegion3D] or a [NavigationLink3D], in ascending order.
    #[func]
    fn get_agents_on_crossing(&mut self, crossing: Variant) -> PackedInt64Array {
        self.crowd.follow_shift();
        let passage = self
            .checked("get_agents_on_crossing", crossing_in(&crossing))
            .and_then(|node| ground::passage(&node));
        passage.map(|passage| self.snapshot().nearby().on_passage(&passage).into()).unwrap_or_default()
    }
}

/// The node of an argument, if it is a crossing in the tree.
fn crossing_in(value: &Variant) -> Result<Gd<Node3D>, String> {
    let node = convert::present_node::<Node3D>("crossing", value)?;
    if node.is_class("NavigationRegion3D") || node.is_class("NavigationLink3D") {
        return Ok(node);
    }
    let (name, class) = (node.get_name(), node.get_class());
    Err(format!("\"{name}\" is a {class}. Pass a NavigationRegion3D or a NavigationLink3D"))
}
