//! The nodes that describe a crowd.

pub mod managers;
mod renames;
mod role;
mod source;
mod zone;

use godot::register::info::{PropertyInfo, PropertyUsageFlags};

pub use self::role::{AgentRole, color_of};
pub use self::source::CrowdSource;
pub use self::zone::LcpZone;

/// Takes a property that has no effect out of the inspector. It is still saved.
fn hide_if(property: &mut PropertyInfo, names: &[&str], is_unused: bool) {
    if is_unused && names.iter().any(|&name| property.property_name == name) {
        property.usage = PropertyUsageFlags::NO_EDITOR;
    }
}
