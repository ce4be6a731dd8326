//! `CrowdSource`: a door or a station that lets people in.

use gentio_core::{Role, Source, limits};
use godot::classes::INode3D;
use godot::classes::notify::Node3DNotification;
use godot::prelude::*;

use super::LcpZone;
use crate::{convert, report};

/// Lets people into a crowd, as a door or a station does.
///
/// Put it on the ground, anywhere in the level of a [CrowdManager]. With an [LcpZone] whose activity is to exit,
/// it holds a steady flow. Its people are not of the manager's population.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct CrowdSource {
    /// People a second; 0 closes it. Those for whom there is no room do not come.
    #[export(range = (0.0, 20.0, 0.01, or_greater, suffix = "people/s"))]
    #[init(val = Source::default().rate)]
    rate: f32,

    /// People appear within this many metres. The node's scale applies.
    #[export(range = (0.0, 20.0, 0.01, or_greater, suffix = "m"))]
    #[init(val = Source::default().radius)]
    radius: f32,

    /// From a role's name or tag to its share, such as `{adult = 3, child = 1}`. Empty, the roles' own shares apply.
    #[export]
    roles: VarDictionary,

    /// The share of its people who come with family or friends. They count towards [member rate] one by one.
    #[export(range = (0.0, 1.0, 0.01))]
    #[init(val = Source::default().company_share)]
    company_share: f32,

    /// A zone that they visit first, such as a gate or an exit. If it is part of a sequence, the source rests while
    /// that is closed. With none they are free to wander.
    #[export]
    #[var(get, set = _set_destination)]
    destination: PhantomVar<Option<Gd<LcpZone>>>,

    /// If true, people appear only outside every camera's view. Walls are not taken into account.
    #[export]
    only_out_of_sight: bool,

    /// It rests while the crowd has this many people.
    #[export(range = (0.0, 20000.0, 1.0, or_greater, suffix = "people"))]
    #[init(val = 10_000)]
    max_agent_count: i64,

    chosen_destination: Option<u64>,
    base: Base<Node3D>,
}

#[godot_api]
impl CrowdSource {
    #[func]
    fn get_destination(&self) -> Option<Gd<LcpZone>> {
        convert::node_of(self.chosen_destination?)
    }

    /// Sets [member destination] to a zone, or to `null`.
    #[func]
    fn set_destination(&mut self, zone: Variant) {
        match convert::node_in("zone", &zone) {
            Ok(zone) => self._set_destination(zone),
            Err(problem) => report::error(&self.base(), format_args!("set_destination: {problem}")),
        }
    }

    #[func]
    fn _set_destination(&mut self, zone: Option<Gd<LcpZone>>) {
        self.chosen_destination = zone.as_ref().map(convert::key);
    }
}

#[godot_api]
impl INode3D for CrowdSource {
    fn on_notification(&mut self, what: Node3DNotification) {
        if what == Node3DNotification::ENTER_TREE {
            self.base_mut().add_to_group(super::GROUP);
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        super::warnings(self.to_gd().upcast(), |roles| self.problems(roles))
    }
}

impl CrowdSource {
    /// Only in the tree.
    pub fn to_source(&self) -> Source {
        let Transform3D { basis, origin } = self.base().get_global_transform();
        Source {
            position: convert::to_core(origin),
            radius: self.radius * basis.col_a().length().max(basis.col_c().length()),
            rate: self.rate,
            mix: self.roles.iter_shared().filter_map(|entry| convert::named_number(&entry)).collect(),
            company_share: self.company_share,
            is_only_out_of_sight: self.only_out_of_sight,
            most_people: self.max_agent_count.clamp(0, limits::PEOPLE as i64) as usize,
            destination: self.chosen_destination,
        }
    }

    /// What is wrong with it, each as "cause. Fix". Only in the tree.
    pub fn problems(&self, roles: &[Role]) -> Vec<String> {
        let unreadable = self.roles.iter_shared().filter(|entry| convert::named_number(entry).is_none());
        let explain = |(name, value): (Variant, Variant)| {
            format!(
                "\"{name}\" = {value} in its roles is ignored. Give a role's name or tag as the key, and a number as the value"
            )
        };
        unreadable.map(explain).chain(self.to_source().problems(roles)).collect()
    }
}
