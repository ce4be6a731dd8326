//! Forming, merging and ending a script's groups.

use rustc_hash::FxHashSet;

use super::GroupChange;
use crate::base::{GroupId, Id, Refusal, limits};
use crate::crowd::{Crowd, indoors, membership};
use crate::groups::{Formation, FormationFrame};
use crate::save::records;
use crate::scenery::Scenery;

/// Returns the group that has come of it.
pub(super) fn apply(
    change: GroupChange,
    crowd: &mut Crowd,
    scenery: &Scenery,
) -> Result<Option<GroupId>, Refusal> {
    match change {
        GroupChange::Form(ids, formation) => return form(&ids, formation, crowd, scenery).map(Some),
        GroupChange::Merge(first, second) => return merge(first, second, crowd, scenery),
        GroupChange::SetFormation(group, formation) => set_formation(group, formation, crowd, scenery),
        GroupChange::Disband(group) => {
            crowd.away.edit_company(group, |_| None);
            crowd.groups.find(group).into_iter().for_each(|group| membership::end(crowd, scenery, group));
        }
    }
    Ok(None)
}

fn form(ids: &[Id], formation: Formation, crowd: &mut Crowd, scenery: &Scenery) -> Result<GroupId, Refusal> {
    let inside =
        |id: &Id| crowd.away.get(*id).is_some_and(|it| it.stay.is_some()) && ids.len() <= limits::GROUP;
    indoors::come_out(crowd, scenery, &Vec::from_iter(ids.iter().copied().filter(inside)));
    let mut seen = FxHashSet::default();
    let rows =
        crowd.living(ids).into_iter().filter_map(|id| crowd.roster.find(id)).filter(|&row| seen.insert(row));
    let rows: Vec<_> = rows.map(|row| row as u32).collect();
    match rows.len() {
        0 => return Err(Refusal::Nobody),
        count if count > limits::GROUP => return Err(Refusal::GroupTooLarge(count)),
        _ => rows.iter().rev().for_each(|&row| membership::leave(crowd, scenery, row as usize)),
    }
    let group = crowd.groups.add();
    crowd.groups.set_frame(group, FormationFrame::new(formation));
    membership::enrol(crowd, scenery, group, &rows);
    Ok(crowd.groups[group].id)
}

fn merge(
    first: GroupId,
    second: GroupId,
    crowd: &mut Crowd,
    scenery: &Scenery,
) -> Result<Option<GroupId>, Refusal> {
    let groups = &mut crowd.groups;
    let (Some(kept), Some(ended)) = (groups.find(first), groups.find(second)) else {
        return Ok([first, second].into_iter().find(|&id| groups.find(id).is_some()));
    };
    let [old, new] = [kept, ended].map(|group| groups[group].members.len());
    if kept == ended {
        return Err(Refusal::SameGroup);
    } else if old + new > limits::GROUP {
        return Err(Refusal::GroupTooLarge(old + new));
    }
    let [own, theirs] =
        [kept, ended].map(|group| groups[group].frame.as_ref().map(|it| it.formation).unwrap_or_default());
    let mut frame = FormationFrame::new(if own == theirs { own } else { Formation::Square });
    frame.newcomers = (0..old + new).map(|rank| rank >= old).collect();
    let (joining, leader) = (groups.remove(ended).members, groups[kept].members[0] as usize);
    crowd.away.edit_company(second, |company| Some(records::Company { group: first, ..company }));
    if crowd.roster[leader].mind.task.behaviour().is_free() {
        membership::pass_order_on(crowd, scenery, joining[0] as usize, leader);
    }
    crowd.groups.set_frame(kept, frame);
    membership::enrol(crowd, scenery, kept, &joining);
    Ok(Some(first))
}

fn set_formation(group: GroupId, formation: Formation, crowd: &mut Crowd, scenery: &Scenery) {
    crowd.away.edit_company(group, |company| {
        Some(records::Company { formation: Some((formation.number(), false)), ..company })
    });
    let Some(group) = crowd.groups.find(group) else { return };
    if crowd.groups[group].frame.as_ref().is_none_or(|frame| frame.formation != formation) {
        crowd.groups.set_frame(group, FormationFrame::new(formation));
        membership::enrol(crowd, scenery, group, &[]);
    }
}
