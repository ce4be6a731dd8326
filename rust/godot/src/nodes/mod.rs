//! The nodes that describe a crowd.

mod area;
pub mod clips;
mod link;
pub mod managers;
mod post;
mod renames;
mod role;
mod role_tables;
pub mod routine;
mod seats;
mod source;
mod stand;
mod zone;

use std::collections::BTreeSet;

use gentio_core::Role;
use glam::Vec3;
use godot::classes::Engine;
use godot::classes::Path3D;
use godot::prelude::*;
use godot::register::info::PropertyHint;
use godot::register::info::{PropertyInfo, PropertyUsageFlags};

use crate::{convert, report, tree};

pub use self::area::CrowdArea;
pub use self::link::CrowdLink;
pub use self::post::CrowdPost;
pub use self::role::{AgentRole, color_of};
pub use self::seats::CrowdSeats;
pub use self::source::CrowdSource;
pub use self::zone::LcpZone;
pub use self::zone::furniture::Furniture;

/// Takes a property that has no effect out of the inspector. It is still saved.
fn hide_if(property: &mut PropertyInfo, names: &[&str], is_unused: bool) {
    if is_unused && names.iter().any(|&name| property.property_name == name) {
        property.usage = PropertyUsageFlags::NO_EDITOR;
    }
}

/// Holds the nodes in the tree that direct a crowd, other than zones.
const GROUP: &str = "_gentio_directions";

/// Those of one such class in `level`, in tree order.
pub fn within<T: Inherits<Node>>(level: &Gd<Node>) -> Vec<Gd<T>> {
    let mut nodes = tree::members::<T>(level, GROUP);
    nodes.retain(|node| tree::holds(level, &node.clone().upcast()));
    nodes
}

/// What the Scene dock shows for `node`. Outside a manager's level its roles are not known, and nothing is said.
fn warnings(node: Gd<Node>, problems: impl FnOnce(&[Role]) -> Vec<String>) -> PackedStringArray {
    let roles = managers::serving(&node).map(|_| AgentRole::serving(&node));
    report::configuration_warnings(
        node.instance_id(),
        roles.map(|roles| problems(&roles)).unwrap_or_default(),
    )
}

/// A problem for each entry of the dictionary `property` that `read` cannot. `wanted` describes a key and a value.
fn unreadable<T>(
    property: &str,
    table: &VarDictionary,
    read: fn(&(Variant, Variant)) -> Option<T>,
    wanted: &str,
) -> Vec<String> {
    let explain = |(key, value)| {
        format!("the entry \"{key}\" = {value} of {property} is ignored. Give {wanted} as the value")
    };
    table.iter_shared().filter(|entry| read(entry).is_none()).map(explain).collect()
}

/// The ground under a node of this group moves with it.
pub const CARRIERS: &str = "gentio_carrier";

/// Those under `level`, in tree order.
pub fn carriers(level: &Gd<Node>) -> Vec<Gd<Node3D>> {
    let mut all = tree::members::<Node3D>(level, CARRIERS);
    all.retain(|it| level.is_ancestor_of(it) && !it.is_queued_for_deletion());
    all
}

/// Whether `node` is a carrier under `level`, or under one.
pub fn is_carried(level: &Gd<Node>, node: Gd<Node>) -> bool {
    std::iter::successors(Some(node), |it| it.get_parent())
        .take_while(|it| it != level)
        .any(|it| it.is_in_group(CARRIERS))
}

/// The global points along the curve of `node`, if it is a path that has one.
fn path_points(node: &Gd<Node>) -> Option<Vec<Vec3>> {
    let path = node.clone().try_cast::<Path3D>().ok().filter(|path| path.is_inside_tree())?;
    let (transform, points) =
        (path.get_global_transform(), path.get_curve().filter(|it| it.get_point_count() > 1)?.tessellate());
    Some(points.as_slice().iter().map(|&point| convert::to_core(transform * point)).collect())
}

/// Takes a plain array for a typed one, as Godot's own properties do. None, after an error, for anything else.
fn retyped<T: GodotClass>(node: &Node, property: &str, value: &Variant) -> Option<Array<Option<Gd<T>>>> {
    let plain = || {
        value.try_to::<AnyArray>().ok()?.iter_shared().map(|it| it.try_to::<Option<Gd<T>>>().ok()).collect()
    };
    let list = value.try_to().ok().or_else(plain);
    report::accepts(node, property, value, list.is_some(), format_args!("an array of {}", T::class_id()));
    list
}

/// Has the inspector offer the roles and tags, or the clips, of the crowd of `node` for the property of that name.
fn suggest(node: Gd<Node>, property: &mut PropertyInfo) {
    let name = property.property_name.to_string();
    let is_wanted =
        Engine::singleton().is_editor_hint() && ["role", "roles", "clip", "clips"].contains(&name.as_str());
    let Some(manager) = is_wanted.then(|| managers::serving(&node)).flatten() else { return };
    let of_roles =
        || AgentRole::serving(&node).into_iter().flat_map(|it| it.tags.into_iter().chain([it.name]));
    let words: BTreeSet<_> = if name.starts_with("role") {
        of_roles().collect()
    } else {
        clips::names(&manager).into_iter().collect()
    };
    let words = Vec::from_iter(words.into_iter().filter(|word| !word.contains([',', ':']))).join(",");
    let (hint, text) = match name.ends_with('s') {
        true => (
            PropertyHint::TYPE_STRING,
            format!("{}/{}:{words}", VariantType::STRING.ord(), PropertyHint::ENUM_SUGGESTION.ord()),
        ),
        false => (PropertyHint::ENUM_SUGGESTION, words),
    };
    (property.hint_info.hint, property.hint_info.hint_string) = (hint, GString::from(&text));
}
