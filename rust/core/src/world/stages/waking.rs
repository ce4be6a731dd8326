//! Takes up, at the start of a tick, the people who were changed since the last one.

use crate::world::World;

/// Up to so many orders are taken up at once. More are spread over the next ticks: each takes
/// `ORDERS_PER_TICK`, and one for every so many people who are stepped.
const AT_ONCE: usize = 2000;
const ORDERS_PER_TICK: usize = 128;
const STEPS_PER_ORDER: usize = 24;

impl World {
    pub(crate) fn wake(&mut self, tick: f32) {
        let (roster, now) = (&mut self.roster, self.ticks);
        self.grid.resize(roster.walkers.len());
        self.sorting.resize(roster.walkers.len());
        let usual = if roster.touched.len() > AT_ONCE { ORDERS_PER_TICK } else { AT_ONCE };
        let (most, mut orders) = (usual + self.profile.steps / STEPS_PER_ORDER, 0);
        for slot in roster.touched.drain(..).map(|slot| slot as usize) {
            let walker = &mut roster.walkers[slot];
            walker.is_touched = false;
            if walker.is_new {
                walker.due = now;
            } else if walker.until_thought <= 0.0 && !walker.is_gone {
                walker.until_thought = (orders / most) as f32 * tick;
                orders += 1;
                if walker.until_thought == 0.0 {
                    walker.cut_step_short(&self.networks.terrain, &self.networks.grounds, now);
                }
            }
            self.sorting.leave_cluster(slot);
            self.grid.write(slot, walker);
        }
    }
}
