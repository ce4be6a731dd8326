//! What the editor's panels ask about roles, interests and presets.

use gentio_core::{Forecast, Preset, Role};
use godot::prelude::*;

use super::role_sheet;
use crate::api::CrowdManager;
use crate::nodes::{AgentRole, LcpZone, color_of};
use crate::report;
use crate::scene::generator;

#[derive(GodotClass)]
#[class(tool, init, internal)]
pub struct GentioTables;

#[godot_api]
impl GentioTables {
    #[func]
    fn manager_of(&self, node: Gd<Node>) -> Option<Gd<CrowdManager>> {
        node.clone().try_cast().ok().or_else(|| CrowdManager::serving(&node))
    }

    #[func]
    fn level_of(&self, manager: Gd<CrowdManager>) -> Gd<Node> {
        manager.bind().host().level
    }

    #[func]
    fn zones_of(&self, manager: Gd<CrowdManager>) -> Array<Gd<LcpZone>> {
        LcpZone::within(&manager.bind().host().level).into_iter().collect()
    }

    /// The `name`, `former_names`, `tags`, `color`, `share`, `age`, `height`, `weight` and `node` of each role that
    /// applies to a manager or a zone. A default role has no node.
    #[func]
    fn roles_of(&self, node: Gd<Node>) -> Array<VarDictionary> {
        let describe = |role: &Role| {
            let mut row = VarDictionary::new();
            row.set("name", role.name.as_str());
            for (key, words) in [("former_names", &role.former_names), ("tags", &role.tags)] {
                row.set(key, &PackedStringArray::from_iter(words.iter().map(GString::from)));
            }
            row.set("color", color_of(role));
            row.set("share", role.share);
            for (key, [low, high]) in [("age", role.age), ("height", role.height), ("weight", role.weight)] {
                row.set(key, Vector2::new(low, high));
            }
            row.set("node", &AgentRole::node_of(role).to_variant());
            row
        };
        AgentRole::serving(&node).iter().map(describe).collect()
    }

    /// For each role, its `count` and a sorted sample of its `speeds`.
    #[func]
    fn forecast(&self, manager: Gd<CrowdManager>) -> Array<VarDictionary> {
        let describe = |Forecast { count, speeds }| {
            let mut row = VarDictionary::new();
            row.set("count", count as i64);
            row.set("speeds", &PackedFloat32Array::from(speeds));
            row
        };
        let roles = AgentRole::serving(&manager.clone().upcast());
        Forecast::of(&roles, manager.bind().population as usize).into_iter().map(describe).collect()
    }

    /// What applies to each role that applies to `node`, by its name, a former name or a tag.
    #[func]
    fn interests_of(&self, zone: Gd<LcpZone>, node: Gd<Node>) -> PackedFloat32Array {
        let place = if zone.is_inside_tree() { zone.bind().to_place() } else { Default::default() };
        AgentRole::serving(&node).iter().map(|role| place.interest_of(role)).collect()
    }

    /// New nodes with no parent.
    #[func]
    fn default_roles(&self) -> Array<Gd<AgentRole>> {
        Role::defaults().iter().map(role_sheet::node_for).collect()
    }

    /// By the value of each one's constant.
    #[func]
    fn preset_names(&self) -> PackedStringArray {
        Preset::ALL.iter().map(|preset| GString::from(preset.name()).capitalize()).collect()
    }

    /// A new node with no parent, for the roles that apply to `node`.
    #[func]
    fn make_zone(&self, node: Gd<Node>, preset: u8) -> Option<Gd<LcpZone>> {
        let preset = *Preset::ALL.get(usize::from(preset))?;
        Some(generator::zone_of(preset, &preset.place().suited_to(&AgentRole::serving(&node))))
    }

    /// A CSV file's `rows`, each with a role's properties, and its `omissions`; or why it cannot be read.
    #[func]
    fn read_roles(&self, manager: Gd<CrowdManager>, path: GString) -> Variant {
        role_sheet::read(&manager, &path)
            .map_or_else(|problem| report::sentence(problem).to_variant(), |rows| rows.to_variant())
    }

    /// Returns why it failed, or nothing.
    #[func]
    fn write_roles(&self, manager: Gd<CrowdManager>, path: GString) -> GString {
        role_sheet::write(&manager, &path)
            .err()
            .map(|problem| GString::from(&report::sentence(problem)))
            .unwrap_or_default()
    }
}
