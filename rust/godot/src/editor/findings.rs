//! The warnings that no node can find by itself, since they take the whole level.

use std::cell::RefCell;
use std::collections::HashMap;

use gentio_core::{Role, World};
use godot::prelude::*;

use super::plot::{Plot, Saved};
use crate::nodes::{self, AgentRole, CrowdManager, CrowdSource, LcpZone, word_notice};
use crate::{convert, insight, level};

type Finding = (InstanceId, String);

thread_local! {
    static FINDINGS: RefCell<HashMap<InstanceId, Vec<String>>> = RefCell::default();
}

/// Each as "cause. Mend". None outside the editor.
pub fn findings_of(id: InstanceId) -> Vec<String> {
    FINDINGS.with_borrow(|findings| findings.get(&id).cloned().unwrap_or_default())
}

/// Replaces them all. The managers of `plots` are in the edited scene.
pub fn review(plots: &[&Plot]) {
    let mut findings: HashMap<_, Vec<_>> = HashMap::new();
    for plot in plots {
        let own = of_ground(plot).into_iter().chain(rival(plot, plots));
        let own = own.map(|problem| (plot.manager.instance_id(), problem));
        let of_world = plot.world().map(|world| notices(plot, world)).unwrap_or_default();
        for (node, problem) in own.chain(of_world).chain(unattracted(&plot.manager)) {
            let problems = findings.entry(node).or_default();
            problems.extend((!problems.contains(&problem)).then_some(problem));
        }
    }
    FINDINGS.set(findings);
}

fn of_ground(plot: &Plot) -> Option<String> {
    match (&plot.ground.problem, &plot.saved) {
        // The manager tells of that one itself.
        (Some(problem), _) => (problem != level::NO_GROUND || plot.manager.bind().problems().is_empty())
            .then(|| problem.clone()),
        (_, Saved::Unreadable(problem)) => Some(problem.clone()),
        (_, Saved::Stale) => Some(
            "its saved ground is out of date, so each start bakes what has changed since. Press Bake Ground"
                .into(),
        ),
        _ => None,
    }
}

fn rival(plot: &Plot, plots: &[&Plot]) -> Option<String> {
    let level = plot.manager.bind().level_node();
    let shares_the_level = |other: &&&Plot| {
        let theirs = other.manager.bind().level_node();
        other.manager != plot.manager && (nodes::holds(&level, &theirs) || nodes::holds(&theirs, &level))
    };
    let other = plots.iter().find(shares_the_level)?.manager.get_name();
    Some(format!(
        "the CrowdManager \"{other}\" is on the same level, and the two crowds walk through each other. Keep one \
         and give it the roles of both, or point each one's level property at its own part of the scene"
    ))
}

fn notices(plot: &Plot, world: &World) -> Vec<Finding> {
    let word = |notice| word_notice(&plot.manager, world, plot.ground.tiles.is_none(), notice);
    let of_places =
        world.notices().into_iter().filter_map(word).map(|(node, problem)| (node.instance_id(), problem));
    let mut sources = CrowdSource::within(&plot.manager.bind().level_node());
    sources.retain(|source| !world.has_ground_for(&source.bind().to_source()));
    of_places
        .chain(sources.iter().map(|source| (source.instance_id(), CrowdSource::OFF_GROUND.into())))
        .collect()
}

/// A level with no zone is taken to be meant so.
fn unattracted(manager: &Gd<CrowdManager>) -> Vec<Finding> {
    let zones = LcpZone::within(&manager.bind().level_node());
    let places: Vec<_> = zones.iter().map(|zone| zone.bind().to_place()).collect();
    let nodes = AgentRole::under(manager.upcast_ref());
    let mut roles = AgentRole::table(&nodes);
    let is_attracted = |role: &Role| places.iter().any(|place| insight::interest(place, role) > 0.0);
    roles.retain(|role| !places.is_empty() && role.share > 0.0 && !is_attracted(role));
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
