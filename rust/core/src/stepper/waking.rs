//! Takes up, at the start of a tick, the people who were changed since the last one.

use super::Sorting;
use crate::base::Time;
use crate::crowd::Roster;
use crate::motion::TickTiming;
use crate::nav::Networks;

/// Up to so many orders are taken up at once. More are spread over the next ticks: each takes
/// `ORDERS_PER_TICK`, and one for every so many people who are stepped.
const AT_ONCE: usize = 2000;
const ORDERS_PER_TICK: usize = 128;
const STEPS_PER_ORDER: usize = 24;

/// So many `steps` were made in the last tick.
pub(super) fn wake(
    roster: &mut Roster,
    sorting: &mut Sorting,
    networks: &Networks,
    timing: TickTiming,
    time: Time,
    steps: usize,
) {
    sorting.resize(roster.walkers().len());
    let usual = if roster.touched().len() > AT_ONCE { ORDERS_PER_TICK } else { AT_ONCE };
    let (most, mut orders) = (usual + steps / STEPS_PER_ORDER, 0);
    roster.drain_touched(|slot, walker| {
        if walker.is_new {
            walker.due = timing.now;
        } else if walker.until_decision <= 0.0 && !walker.is_gone {
            // No turn is put off beyond when it was due, or orders that keep coming would starve the last in line.
            let latest = if walker.until_decision < 0.0 { -walker.until_decision } else { f32::MAX };
            walker.until_decision = latest.min((orders / most) as f32 * timing.tick);
            orders += 1;
            if walker.until_decision == 0.0 {
                walker.cut_step_short(networks.terrain(), networks.grounds(), time);
            }
        }
        sorting.rewrite(slot, walker);
    });
}
