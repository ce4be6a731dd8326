//! Moves each formation's frame, and lets its members negotiate.

use glam::Vec2;

use crate::base::Event;
use crate::base::random::{self, Purpose};
use crate::behavior::Task;
use crate::crowd::Crowd;
use crate::groups::GroupState;
use crate::lod::ticks_within;
use crate::nav::ground::Ground;

/// Seconds between rounds of negotiation.
const ROUND: f32 = 0.3;
/// Metres ahead of a leader with no target that a new formation faces.
const AHEAD: f32 = 1000.0;

/// `positions` is scratch.
pub(super) fn advance(crowd: &mut Crowd, grounds: &[Ground], seconds: f32, positions: &mut Vec<Vec2>) {
    let Crowd { roster, groups, events, seed, time, .. } = crowd;
    groups.for_each_scripted(|group| {
        let Some(frame) = group.frame.as_deref_mut() else { return };
        let (count, row) = (group.members.len(), group.members[0] as usize);
        let (leader, task) = (roster.walker(row), roster[row].mind.task);
        let walkers = || group.members.iter().map(|&row| roster.walker(row as usize));
        let is_stale =
            frame.has_places(count) && (frame.places.len() != count || frame.ground != leader.ground);
        let mut state = GroupState {
            positions: &[],
            ground: (grounds[leader.ground as usize].walkable(leader.size), leader.ground),
            leader: leader.spot,
            goal: task.errand().map_or(leader.spot.at + leader.heading * AHEAD, |errand| errand.target.at),
            home: if let Task::Hold(hold) = task { Some(hold.home) } else { None },
            width: if is_stale {
                2.0 * walkers().map(|it| it.radius).sum::<f32>() / count as f32
            } else {
                0.0
            },
            pace: group.pace,
        };
        let has_turned = frame.has_places(count) && !is_stale && frame.trail(&state, seconds);
        let is_their_round =
            time.ticks.wrapping_add(group.id as u8).is_multiple_of(ticks_within(ROUND, seconds));
        if !(is_stale || has_turned || is_their_round) {
            return;
        }
        positions.clear();
        positions.extend(walkers().map(|walker| walker.spot.at));
        state.positions = positions;
        if is_stale {
            frame.lay_out(&state, &mut random::keyed(*seed, roster[row].who.number, Purpose::Formation, 0));
        } else if has_turned {
            frame.claim(positions);
        }
        let is_formed =
            if frame.has_places(count) { frame.negotiate(positions) } else { frame.count_heads(positions) };
        events.extend(is_formed.then_some(Event::Formed(group.id)));
    });
}
