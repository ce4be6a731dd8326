//! Joining and leaving groups.

use super::sending::Sending;
use super::{Crowd, sending, tasks};
use crate::behavior::{Accompany, Hold, Task};
use crate::groups::{GroupKey, Membership};
use crate::orders::{OrderKind, PendingOrder};
use crate::scenery::Scenery;

/// Adds `rows` to the group. They go on with what they were doing.
pub(crate) fn add(crowd: &mut Crowd, group: GroupKey, rows: &[u32]) {
    crowd.groups[group].members.extend_from_slice(rows);
    renumber(crowd, group, 0);
}

/// For a company that has met again.
pub(crate) fn put_eldest_first(crowd: &mut Crowd, group: GroupKey) {
    let roster = &crowd.roster;
    crowd.groups[group].members.sort_by_key(|&row| {
        (roster[row as usize].who.is_pet, std::cmp::Reverse(roster[row as usize].who.body.age.to_bits()))
    });
    renumber(crowd, group, 0);
}

/// Adds `rows` to the group, and has all but its leader fall in.
pub(crate) fn enrol(crowd: &mut Crowd, scenery: &Scenery, group: GroupKey, rows: &[u32]) {
    add(crowd, group, rows);
    let leader = crowd.roster[crowd.groups[group].members[0] as usize].mind.task;
    for rank in 1..crowd.groups[group].members.len() {
        let row = crowd.groups[group].members[rank] as usize;
        let (id, task) = (crowd.roster[row].who.id, crowd.roster[row].mind.task);
        crowd.orders.drop_pending(id);
        match (task, leader) {
            (Task::Accompany(_) | Task::Alarmed(_) | Task::TakenOver(_), _) => {}
            (Task::Go(_), Task::Go(_)) => fall_in(crowd, scenery, row, true),
            _ => fall_in(crowd, scenery, row, false),
        }
    }
}

/// With `is_sent` they share their leader's order, and else they drop any of their own.
pub(crate) fn fall_in(crowd: &mut Crowd, scenery: &Scenery, row: usize, is_sent: bool) {
    if !is_sent {
        crowd.orders.withdraw(crowd.roster[row].who.id);
    }
    tasks::command(crowd, scenery, row, Task::Accompany(Accompany { is_sent, ..Accompany::default() }));
    let leader = crowd.roster[row].mind.membership.map(|it| crowd.groups[it.group].members[0] as usize);
    crowd.roster[row].mind.ordered_after = leader.map_or(0, |it| crowd.roster[it].mind.ordered_after);
    if is_sent {
        crowd.orders.begin(crowd.roster[row].who.id, OrderKind::Journey);
    }
}

/// Tells the members from `first` on their ranks, and has all agree on a pace and find their places anew.
fn renumber(crowd: &mut Crowd, group: GroupKey, first: usize) {
    let (roster, members) = (&mut crowd.roster, crowd.groups[group].members.clone());
    for (rank, &row) in members.iter().enumerate().skip(first) {
        roster[row as usize].mind.membership = Some(Membership { group, rank: rank as u16 });
    }
    let pacers = members
        .iter()
        .map(|&row| &roster[row as usize].who)
        .enumerate()
        .filter(|it| !it.1.is_pet || it.0 == 0);
    crowd.groups[group].frame.iter_mut().for_each(|frame| frame.places.clear());
    crowd.groups[group].agree_on_pace(pacers.map(|it| it.1.body.preferred_speed));
}

/// The next in line takes over from a leader. A company ends with its last but one, unless others of it are
/// indoors, and a script's group with its last.
pub(crate) fn leave(crowd: &mut Crowd, scenery: &Scenery, row: usize) {
    let Some(Membership { group, rank }) = crowd.roster[row].mind.membership.take() else { return };
    let it = &mut crowd.groups[group];
    it.members.remove(rank.into());
    let (heir, is_scripted) = (it.members.first().map(|&row| row as usize), it.frame.is_some());
    if let Some(heir) = heir.filter(|_| rank == 0)
        && let Task::Accompany(Accompany { is_sent, .. }) = crowd.roster[heir].mind.task
        && !((is_sent || is_scripted) && pass_order_on(crowd, scenery, row, heir))
    {
        tasks::set_free(crowd, scenery, heir);
    }
    let outlasts = is_scripted || crowd.away.has_any_indoors(crowd.groups[group].id);
    if crowd.groups[group].members.len() > usize::from(!outlasts) {
        renumber(crowd, group, rank.into());
    } else {
        end(crowd, scenery, group);
    }
}

/// Those who were sent along go on by themselves. Members who are away make the group anew when they come back.
pub(crate) fn end(crowd: &mut Crowd, scenery: &Scenery, group: GroupKey) {
    let members = crowd.groups.remove(group).members;
    for &row in &members {
        crowd.roster[row as usize].mind.membership = None;
        if let Task::Accompany(Accompany { is_sent, .. }) = crowd.roster[row as usize].mind.task
            && !(is_sent && pass_order_on(crowd, scenery, members[0] as usize, row as usize))
        {
            tasks::set_free(crowd, scenery, row as usize);
        }
    }
}

/// Gives `heir` the order that `row` is carrying out, and says whether there is one.
pub(crate) fn pass_order_on(crowd: &mut Crowd, scenery: &Scenery, row: usize, heir: usize) -> bool {
    let is_sent = matches!(crowd.roster[heir].mind.task, Task::Accompany(own) if own.is_sent);
    crowd.roster[heir].mind.ordered_after = crowd.roster[row].mind.ordered_after;
    match crowd.roster[row].mind.task {
        Task::Go(errand) if errand.is_return => false,
        task @ (Task::Go(errand) | Task::Hold(Hold { errand: Some(errand), .. }))
            if is_sent || matches!(task, Task::Go(_)) =>
        {
            let to = sending::destination_of(scenery, crowd.roster.walker(row).ground, errand);
            let is_on_the_way = sending::send(crowd, scenery, heir, to, &mut None) != Sending::PutOff;
            if !is_on_the_way {
                // The pending order takes the place of the one that they shared.
                crowd.orders.withdraw(crowd.roster[heir].who.id);
                crowd.orders.defer(crowd.roster[heir].who.id, PendingOrder::Send(to));
            }
            is_on_the_way
        }
        Task::Hold(_) if !is_sent => {
            tasks::command(crowd, scenery, heir, Task::hold(crowd.roster.walker(heir).resting_point(), None));
            true
        }
        _ => false,
    }
}
