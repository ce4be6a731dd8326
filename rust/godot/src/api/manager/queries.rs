//! The methods that read the crowd.

use std::collections::HashMap;

use gentio_core::{Id, People, Personality, Role, Sex, unknown_role};
use glam::Vec3;
use godot::prelude::*;

use super::{CrowdManager, NOBODY};
use crate::convert;
use crate::nodes::{LcpZone, color_of};

#[godot_api(secondary)]
impl CrowdManager {
    // The help of each of the addon's classes, as the XML that the editor gets. The manual's reference is made of it.
    #[func]
    fn _get_help() -> PackedStringArray {
        godot::docs::__gather_xml_docs().map(|it| GString::from(&it)).collect()
    }

    /// Whether the ground is ready and the population placed.
    #[func]
    fn is_started(&self) -> bool {
        !self.crowd.startup.is_placing() && self.crowd.runner.summary().is_started
    }

    /// How far the start has got, from 0 to 1, for a loading screen.
    #[func]
    fn get_start_progress(&self) -> f32 {
        self.crowd.startup.progress()
    }

    /// Whether `id` names someone who is in the crowd.
    #[func]
    fn has_agent(&self, id: i64) -> bool {
        self.snapshot().people().has(id)
    }

    /// How many people are in the crowd.
    #[func]
    fn get_agent_count(&self) -> i64 {
        self.crowd.runner.summary().people as i64
    }

    /// Everyone's id, in ascending order.
    #[func]
    fn get_agent_ids(&self) -> PackedInt64Array {
        self.snapshot().people().ids().into()
    }

    /// Someone's `role`, `sex`, `age`, `height`, `weight`, `preferred_speed`, `position`, `velocity`,
    /// `state`, `zone` (where they are staying, else null), `destination` (the zone that they are heading for
    /// or waiting at, else null), `group` (else -1), `patience`, `sociability`,
    /// `assertiveness` and `curiosity`. Empty for a stale id.
    #[func]
    fn get_agent(&mut self, id: i64) -> VarDictionary {
        self.crowd.follow_shift();
        let mut record = VarDictionary::new();
        let Some(person) = self.snapshot().people().get(id) else { return record };
        let name = |text: &str| StringName::from(text).to_variant();
        let (body, destination) =
            (person.body, self.snapshot().people().goal(id).filter(|_| person.place.is_none()));
        for (key, value) in [
            ("role", name(&person.role.name)),
            ("sex", name(if matches!(body.sex, Sex::Male) { "male" } else { "female" })),
            ("age", body.age.to_variant()),
            ("height", body.height.to_variant()),
            ("weight", body.weight.to_variant()),
            ("preferred_speed", body.preferred_speed.to_variant()),
            ("position", convert::to_godot(person.position).to_variant()),
            ("velocity", convert::to_godot(person.velocity).to_variant()),
            ("state", name(person.state)),
            ("zone", person.place.and_then(convert::node_of::<LcpZone>).to_variant()),
            ("destination", destination.and_then(convert::node_of::<LcpZone>).to_variant()),
            ("group", person.group.unwrap_or(NOBODY).to_variant()),
        ] {
            record.set(key, &value);
        }
        Personality::NAMES
            .into_iter()
            .zip(person.personality.to_array())
            .for_each(|(key, value)| record.set(key, value));
        record
    }

    /// The `state` of each, as [method get_agent] has it, in the order asked. A stale id gives an empty string.
    #[func]
    fn get_states(&self, ids: PackedInt64Array) -> PackedStringArray {
        gather_words(&ids, |id| self.snapshot().people().state(id))
    }

    /// The name of each one's role, in the order asked. A stale id gives an empty string.
    #[func]
    fn get_roles(&self, ids: PackedInt64Array) -> PackedStringArray {
        gather_words(&ids, |id| Some(&self.snapshot().people().role(id)?.name))
    }

    /// Where their feet are, in the order asked. A stale id gives a vector that is not finite.
    #[func]
    fn get_positions(&mut self, ids: PackedInt64Array) -> PackedVector3Array {
        self.crowd.follow_shift();
        gather(self.snapshot().people(), &ids, People::position)
    }

    /// Their velocities in metres a second, in the order asked. A stale id gives a vector that is not finite.
    #[func]
    fn get_velocities(&self, ids: PackedInt64Array) -> PackedVector3Array {
        gather(self.snapshot().people(), &ids, People::velocity)
    }

    /// The level unit vectors that they face along, in the order asked. A stale id gives a vector that
    /// is not finite.
    #[func]
    fn get_headings(&self, ids: PackedInt64Array) -> PackedVector3Array {
        gather(self.snapshot().people(), &ids, People::heading)
    }

    /// The top-level zone whose Voronoi cell holds `point`. Null with no zone, and before the start.
    #[func]
    fn get_zone_at(&mut self, point: Vector3) -> Option<Gd<LcpZone>> {
        self.crowd.follow_shift();
        let is_valid = point.is_finite().then_some(());
        self.checked(
            "get_zone_at",
            is_valid.ok_or_else(|| format!("point is {point}. Pass a finite point")),
        )?;
        if !self.snapshot().is_started() {
            return None;
        }
        let point = convert::to_core(point);
        let zone = self.snapshot().places().diagram().place_at(point)?;
        convert::node_of(zone).or_else(|| {
            self.crowd.scene.read(&self.host(), &mut self.crowd.runner);
            convert::node_of(self.snapshot().places().diagram().place_at(point)?)
        })
    }

    /// Milliseconds that a tick takes, averaged over about the last ten. Drawing and signals are not in it.
    #[func]
    fn get_tick_cost_ms(&self) -> f64 {
        self.crowd.runner.tick_cost().into()
    }

    /// How the crowd is simulated just now: `grades`, the people at each of the four grades of detail from
    /// full to least; `clusters`, and `clustered`, the people in them; `stepped`, those whom the last tick
    /// moved; `uploaded`, the bytes sent to the renderer so far. It looks at everyone, so do not call it in every
    /// frame of a large crowd.
    #[func]
    fn get_lod_stats(&self) -> VarDictionary {
        let (census, mut stats) = (self.snapshot().census(), VarDictionary::new());
        stats.set("grades", &PackedInt64Array::from(census.grades.map(|count| count as i64)).to_variant());
        let stepped = self.snapshot().profile().steps;
        for (key, count) in
            [("clusters", census.clusters), ("clustered", census.clustered), ("stepped", stepped)]
        {
            stats.set(key, count as i64);
        }
        stats.set("uploaded", self.crowd.drawing.uploaded() as i64);
        stats
    }

    /// The names of the roles, in the table's order.
    #[func]
    fn get_role_names(&mut self) -> PackedStringArray {
        self.crowd.scene.read_roles(&self.host(), &mut self.crowd.runner);
        self.snapshot().roles().iter().map(|role| GString::from(&role.name)).collect()
    }

    /// The colour of the role with this name or former name or, failing that, of the first with this tag.
    #[func]
    fn get_role_color(&mut self, role: StringName) -> Color {
        self.crowd.scene.read_roles(&self.host(), &mut self.crowd.runner);
        let (roles, asked) = (self.snapshot().roles(), role.to_string());
        let ways = [Role::is_named, Role::was_named, Role::is_tagged];
        let found = ways.iter().find_map(|answers| roles.iter().find(|role| answers(role, &asked)));
        let outcome = found.ok_or_else(|| unknown_role(roles, &asked).unwrap_or_default());
        self.checked("get_role_color", outcome).map(color_of).unwrap_or_default()
    }
}

fn gather<'a>(
    people: People<'a>,
    ids: &PackedInt64Array,
    read: impl Fn(People<'a>, Id) -> Option<Vec3>,
) -> PackedVector3Array {
    let value = |&id: &Id| convert::to_godot(read(people, id).unwrap_or(Vec3::NAN));
    ids.as_slice().iter().map(value).collect::<Vec<_>>().into()
}

/// Each different word is converted once.
fn gather_words<'a>(ids: &PackedInt64Array, read: impl Fn(Id) -> Option<&'a str>) -> PackedStringArray {
    let mut known = HashMap::new();
    ids.as_slice()
        .iter()
        .map(|&id| read(id).unwrap_or_default())
        .map(|word| known.entry(word).or_insert_with(|| GString::from(word)).clone())
        .collect()
}
