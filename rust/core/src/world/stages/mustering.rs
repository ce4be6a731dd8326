//! The stage of a tick that moves each formation's frame, and lets its members negotiate.

use crate::detail::ticks_within;
use crate::groups::Muster;
use crate::minds::Task;
use crate::random::{self, Purpose};
use crate::world::{Event, World};

/// Seconds between rounds of negotiation.
const ROUND: f32 = 0.3;
/// Metres ahead of a leader with no target that a new formation faces.
const AHEAD: f32 = 1000.0;

impl World {
    pub(crate) fn muster(&mut self, seconds: f32) {
        for &index in &self.groups.drilled {
            let (group, roster) = (&mut self.groups.all[index as usize], &self.roster);
            let Some(drill) = group.drill.as_deref_mut() else { continue };
            let (count, row) = (group.members.len(), group.members[0] as usize);
            let (leader, task) = (roster.walker(row), roster.rows[row].mind.task);
            let walkers = || group.members.iter().map(|&row| roster.walker(row as usize));
            let is_stale =
                drill.has_places(count) && (drill.places.len() != count || drill.ground != leader.ground);
            let mut muster = Muster {
                positions: &[],
                ground: (&self.networks.grounds[leader.ground as usize], leader.ground),
                leader: leader.spot,
                goal: task
                    .errand()
                    .map_or(leader.spot.at + leader.heading * AHEAD, |errand| errand.target.at),
                home: if let Task::Hold(hold) = task { Some(hold.home) } else { None },
                width: if is_stale {
                    2.0 * walkers().map(|it| it.radius).sum::<f32>() / count as f32
                } else {
                    0.0
                },
                pace: group.pace,
            };
            let has_turned = drill.has_places(count) && !is_stale && drill.trail(&muster, seconds);
            let is_their_round =
                self.ticks.wrapping_add(index as u8).is_multiple_of(ticks_within(ROUND, seconds));
            if !(is_stale || has_turned || is_their_round) {
                continue;
            }
            self.positions.clear();
            self.positions.extend(walkers().map(|walker| walker.spot.at));
            muster.positions = &self.positions;
            if is_stale {
                drill.lay_out(
                    &muster,
                    &mut random::keyed(self.seed, roster.rows[row].who.number, Purpose::Formation, 0),
                );
            } else if has_turned {
                drill.claim(muster.positions);
            }
            let is_formed = if drill.has_places(count) {
                drill.negotiate(muster.positions)
            } else {
                drill.count_heads(muster.positions)
            };
            self.events.extend(is_formed.then_some(Event::Formed(group.id)));
        }
    }
}
