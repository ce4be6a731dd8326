//! Finds what is wrong with the nodes of a crowd, and says so.

use std::collections::HashSet;

use gentio_core::Station;
use gentio_core::{Notice, Snapshot};
use glam::Vec3;
use godot::prelude::*;

use super::Host;
use crate::nodes;
use crate::nodes::{AgentRole, CrowdSource, LcpZone};
use crate::nodes::{CrowdArea, CrowdPost, CrowdSeats};
use crate::{convert, report};

/// Warnings printed for one change. A misspelt role copied into a thousand zones needs no more.
const MOST_WARNINGS: usize = 20;

/// A problem is printed when it appears, and not again while it lasts.
#[derive(Default)]
pub struct WarningLog {
    printed: HashSet<String>,
}

impl WarningLog {
    /// `warnings` are all that hold now.
    pub fn print(&mut self, manager: &Node, warnings: Vec<String>) {
        let mut fresh = warnings.iter().filter(|&warning| !self.printed.contains(warning));
        fresh.by_ref().take(MOST_WARNINGS).for_each(|warning| godot_warn!("{warning}"));
        if let more @ 1.. = fresh.count() {
            report::warning(manager, format_args!("{more} more warnings are left out. Fix those above"));
        }
        self.printed = warnings.into_iter().collect();
    }
}

/// What would keep a crowd from placing anyone.
pub fn before_start(host: &Host, population: i64) -> Vec<String> {
    let mut problems = Vec::new();
    if population > 0 && !host.roles().iter().any(|role| role.share > 0.0) {
        problems.push("every role's share is 0, so nobody is placed. Give a role a share above 0".into());
    }
    problems
}

/// The messages about the nodes of a crowd that has started.
pub fn in_play(host: &Host, snapshot: Snapshot, is_on_regions: bool) -> Vec<String> {
    let (roles, mut warnings) = (AgentRole::tables(host.managers()), Vec::new());
    for role in &host.roles() {
        if let Some(node) = AgentRole::node_of(role) {
            let problems = [role.problems(), node.bind().unreadable()].concat();
            warnings.extend(problems.iter().map(|problem| report::message(node.upcast_ref(), problem)));
        }
    }
    for zone in LcpZone::within(&host.level) {
        let problems = zone.bind().problems(&roles, Some(&host.node));
        warnings.extend(problems.iter().map(|problem| report::message(zone.upcast_ref(), problem)));
    }
    for node in nodes::within::<Node>(&host.level) {
        let own = match_class! { node.clone(),
            it @ CrowdArea => it.bind().problems(&roles),
            it @ CrowdPost => it.bind().problems(&roles, Some(&host.node)),
            it @ CrowdSeats => it.bind().problems(),
            it @ CrowdSource => it.bind().problems(&roles),
            _ => Vec::new(),
        };
        let problems = own.into_iter().chain(off_ground(&node, snapshot).map(Into::into));
        warnings.extend(problems.map(|problem| report::message(&node, problem)));
    }
    let notices =
        snapshot.notices().into_iter().filter_map(|it| of_notice(host, snapshot, is_on_regions, it));
    warnings.extend(notices.map(|(node, problem)| report::message(&node, problem)));
    warnings
}

/// For an area, a post or a source that the ground of `snapshot` does not serve.
pub fn off_ground(node: &Gd<Node>, snapshot: Snapshot) -> Option<&'static str> {
    let ground = snapshot.ground();
    match_class! { node.clone(),
        it @ CrowdSource => {
            let problem = "it lies off the ground, so nobody comes. Move it onto open ground";
            (!ground.serves(&it.bind().to_source())).then_some(problem)
        },
        it @ CrowdPost => {
            let Station { position, patrol, .. } = it.bind().to_station();
            let is_off = |&at: &Vec3| !ground.is_near(at, Station::REACH);
            match patrol.is_empty() {
                true => is_off(&position).then_some("it lies off the ground, so nobody keeps it. Move it onto open ground"),
                false => patrol.iter().any(is_off).then_some("a point of its path lies off the ground, so that is left out. Move it onto open ground"),
            }
        },
        it @ CrowdArea => {
            let (area, problem) = (it.bind().to_area(), "it holds no ground, so it does nothing. Move it onto the ground, or make it taller");
            (!area.is_blocked && !ground.has_further() && !ground.is_in(&area)).then_some(problem)
        },
        _ => None,
    }
}

/// The node that a notice of `snapshot` is about, and its problem.
pub fn of_notice(
    host: &Host,
    snapshot: Snapshot,
    is_on_regions: bool,
    notice: Notice,
) -> Option<(Gd<Node>, String)> {
    let routine = |key| snapshot.roles().iter().find(|role| role.key == key).map(|role| &role.routine);
    Some(match notice {
        Notice::PlaceOffGround(key) if is_on_regions => (
            convert::node_of::<Node>(key)?,
            "it lies off the navigation regions, so nobody can visit it. Move it onto them, or set \
                 the CrowdManager's ground_source to GROUND_BAKE to walk on the whole level"
                .into(),
        ),
        Notice::PlaceOffGround(key) => (
            convert::node_of(key)?,
            "it lies off the baked ground, so nobody can visit it. Move it onto open ground, within \
                 the CrowdManager's bake_bounds"
                .into(),
        ),
        Notice::PlaceCutOff(key) => (
            convert::node_of(key)?,
            "it lies on ground that is cut off from the rest, such as a roof or the inside of a closed \
                 house, so the population cannot reach it. Move or widen it onto the street"
                .into(),
        ),
        Notice::SeatsOutOfReach(key, seats) => (
            convert::node_of(key)?,
            format!(
                "{seats} of its seats have no ground within 2 m, so nobody sits there. Move them nearer, or turn on builds_stand of their CrowdSeats"
            ),
        ),
        Notice::Loop(key) => (
convert::node_of(key)?,
"its next_zones lead back to it, so people go round until they have had enough. Take a zone out of one of those lists".into(),
),
Notice::NextUnknown(key, next) => (
convert::node_of(key)?,
format!("\"{}\" in its next_zones is not in the level, so that way leads nowhere. Put it there, or remove the entry", convert::node_of::<Node>(next)?.get_name()),
),
Notice::NextUnreachable(key, next) => (
convert::node_of(key)?,
format!("there is no way from it to \"{}\" in its next_zones, so nobody goes on there. Open a way, or move one of them", convert::node_of::<Node>(next)?.get_name()),
),
Notice::NoClock(key) => (convert::node_of(key)?, "it has a schedule, which nobody keeps with no clock. Set the CrowdManager's time_of_day or day_length".into()),
Notice::UnknownTag(key, entry) => (convert::node_of(key)?, format!("no zone has the tag \"{}\" of its schedule, so its people follow their interests then. Add it to the tags of a zone, or correct it", routine(key)?.schedule.get(entry)?.1)),
Notice::TooFewPlaces(key, entry, people) => (convert::node_of(key)?, format!("the zones with the tag \"{}\" lack room for {people} people, who follow their interests then. Add such zones, or raise their capacity", routine(key)?.schedule.get(entry)?.1)),
Notice::Unsatisfied(key, need) => (convert::node_of(key)?, format!("no zone satisfies its need \"{}\", so that only grows. Add it to the satisfies of a zone, or correct it", routine(key)?.needs.get(need)?.0)),
Notice::RoleWithoutGround(key) => (
            convert::node_of(key).unwrap_or_else(|| host.node.clone().upcast()),
            format!(
                "the role \"{}\" has no ground on its navigation_layers. Give it and a region a layer \
                     in common",
                snapshot.roles().iter().find(|role| role.key == key)?.name
            ),
        ),
    })
}
