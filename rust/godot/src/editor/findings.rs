//! The warnings that no node can find by itself, since they take the whole level.

use std::collections::HashMap;

use gentio_core::{Notice, Role, Snapshot};
use godot::prelude::*;

use super::edited_crowd::{EditedCrowd, Saved};
use crate::api::CrowdManager;
use crate::nodes;
use crate::nodes::{AgentRole, LcpZone};
use crate::scene::problems;
use crate::{convert, debug, report};

type Finding = (InstanceId, String);

/// Replaces them all. The managers of `crowds` are in the edited scene.
pub fn review(crowds: &[&EditedCrowd]) {
    let mut findings: HashMap<_, Vec<_>> = HashMap::new();
    for crowd in crowds {
        let own = of_ground(crowd).into_iter().chain(crowd.ground.warnings.clone());
        let own = own.map(|problem| (crowd.manager.instance_id(), problem));
        let of_ground_and_zones =
            crowd.snapshot().map(|snapshot| notices(crowd, snapshot)).unwrap_or_default();
        for (node, problem) in own.chain(of_ground_and_zones).chain(unattracted(&crowd.manager)) {
            let problems = findings.entry(node).or_default();
            problems.extend((!problems.contains(&problem)).then_some(problem));
        }
    }
    report::set_findings(findings);
}

fn of_ground(crowd: &EditedCrowd) -> Option<String> {
    match (&crowd.ground.problem, &crowd.saved) {
        (Some(problem), _) | (_, Saved::Unreadable(problem)) => Some(problem.clone()),
        (_, Saved::Stale) => Some(
            "its saved ground is out of date, so each start bakes what has changed since. Press Bake Ground"
                .into(),
        ),
        _ => None,
    }
}

fn notices(crowd: &EditedCrowd, snapshot: Snapshot) -> Vec<Finding> {
    let host = crowd.manager.bind().host();
    let has_clock =
        crowd.manager.bind().get_time_of_day() >= 0.0 || crowd.manager.bind().get_day_length() > 0.0;
    let word = |notice| problems::of_notice(&host, snapshot, crowd.ground.tiles.is_none(), notice);
    let of_places = snapshot
        .notices()
        .into_iter()
        .filter(|it| !(has_clock && matches!(it, Notice::NoClock(_))))
        .filter_map(word)
        .map(|(node, problem)| (node.instance_id(), problem));
    let off_ground =
        |node: Gd<Node>| Some((node.instance_id(), problems::off_ground(&node, snapshot)?.into()));
    let refusal = crowd.refusal.iter().map(|it| (crowd.manager.instance_id(), it.to_string()));
    of_places.chain(nodes::within(&host.level).into_iter().filter_map(off_ground)).chain(refusal).collect()
}

/// A level with no zone is taken to be meant so.
fn unattracted(manager: &Gd<CrowdManager>) -> Vec<Finding> {
    let zones = LcpZone::within(&manager.bind().host().level);
    let places: Vec<_> = zones.iter().map(|zone| zone.bind().to_place()).collect();
    let nodes = AgentRole::under(manager.upcast_ref());
    let mut roles = AgentRole::table(&nodes);
    let is_attracted = |role: &Role| places.iter().any(|place| debug::interest(place, role) > 0.0);
    let has_population = manager.bind().population > 0;
    roles.retain(|role| {
        has_population
            && !places.is_empty()
            && role.share > 0.0
            && role.routine.is_empty()
            && !is_attracted(role)
    });
    let word = |whom: &str| {
        format!(
            "no zone attracts {whom}, so they only wander. Raise their interest in a zone that admits their age"
        )
    };
    if nodes.is_empty() && !roles.is_empty() {
        let names: Vec<_> = roles.iter().map(|role| role.name.as_str()).collect();
        return vec![(manager.instance_id(), word(&names.join(", ")))];
    }
    let of_node =
        |role: &Role| Some((convert::node_of::<Node>(role.key)?.instance_id(), word("this role's people")));
    roles.iter().filter_map(of_node).collect()
}
