//! Decides whose field is searched next and how carefully, within a budget for each tick.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::DestinationId;
use super::destination::{Destination, Plan};
use super::fields::Fields;
use super::jams::Jams;
use super::legs::LegCosts;
use super::query::Kind;
use super::search::Search;
use crate::nav::ground::{Ground, Spot};

/// Triangles and nodes that searches look at in a tick: this many, and four for each person who is stepped.
const WORK_PER_TICK: usize = 30_000;
/// With more destinations waiting than this, single paths are searched in a hurry.
const BACKLOG: usize = 64;
/// So many new destinations at once are a flood. Until searches have had time to spare for
/// `FLOOD_LASTS` seconds a tick does less, as there will be many such ticks.
const FLOOD: u32 = 3000;
const FLOOD_LASTS: f64 = 1.0;
const WORK_IN_FLOOD: usize = 6_000;
/// Over time, one part in so many of the work may go into searching again because of jams.
const NEWS_SHARE: usize = 8;
/// Where hurried searches take more work than this, as in a maze, they go only a stage of so many metres.
const WINDING: f32 = 3000.0;
const SHORT_STAGE: f32 = 20.0;
/// There, a tick does this much more for each destination that waits, up to a flood of them.
const WORK_EACH_IN_MAZE: usize = 40;
/// The same for any single path that is longer than this as the crow flies.
const FAR: f32 = 500.0;
const LONG_STAGE: f32 = 250.0;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Planner {
    /// Those with an asker, longest waiting first. The last so many only want a better field.
    pub queue: VecDeque<DestinationId>,
    pub at_leisure: usize,
    pub searching: Option<DestinationId>,
    /// What may still go into news of jams. Every search spends it.
    spare_work: i32,
    /// What a hurried search for a whole path has taken of late.
    hurried_work: f32,
    /// Destinations that are new since the last tick.
    pub fresh: u32,
    flooded_until: f64,
}

/// What a planner reads and writes besides.
pub(super) struct Materials<'a> {
    pub ground: &'a Ground,
    pub jams: &'a Jams,
    pub now: f64,
    pub destinations: &'a mut [Destination],
    pub search: &'a mut Search,
    pub fields: &'a mut Fields,
}

impl Planner {
    /// Whether a field that serves may be made again.
    pub fn has_time_for(&self, plan: &Plan) -> bool {
        if plan.is_rough {
            self.queue.len() < BACKLOG / 4
        } else {
            self.spare_work > 0 && self.queue.is_empty()
        }
    }

    pub fn enqueue(&mut self, id: DestinationId, destination: &mut Destination, is_urgent: bool) {
        if !std::mem::replace(&mut destination.is_queued, true) {
            self.queue.insert(self.queue.len() - if is_urgent { self.at_leisure } else { 0 }, id);
            self.at_leisure += usize::from(!is_urgent);
        }
    }

    /// Spends one tick's budget, in which so many people are stepped.
    pub fn plan(&mut self, mut materials: Materials, steps: usize) {
        if std::mem::take(&mut self.fresh) > FLOOD {
            self.flooded_until = materials.now + FLOOD_LASTS;
        }
        let is_flooded = materials.now < self.flooded_until;
        if is_flooded && self.spare_work < 0 {
            self.flooded_until = materials.now + FLOOD_LASTS;
        }
        let for_winding = if self.hurried_work > WINDING {
            WORK_EACH_IN_MAZE * self.queue.len().min(FLOOD as usize)
        } else {
            0
        };
        let mut budget =
            for_winding + if is_flooded { WORK_IN_FLOOD + 2 * steps } else { WORK_PER_TICK + 4 * steps };
        let whole = budget;
        self.search_within(&mut materials, &mut budget);
        let (earned, spent) = ((whole / NEWS_SHARE) as i64, (whole - budget) as i64);
        self.spare_work =
            (i64::from(self.spare_work) + earned - spent).clamp(-100 * earned, 30 * earned) as i32;
    }

    fn search_within(&mut self, materials: &mut Materials, budget: &mut usize) {
        while let Some(id) = self.searching.or_else(|| self.start_search(materials)) {
            self.searching = Some(id);
            let ground = materials.ground.walkable(materials.search.query().size);
            if !materials.search.run(LegCosts { ground, jams: materials.jams, now: materials.now }, budget) {
                return;
            }
            let (field, query) =
                (materials.search.store(materials.ground, materials.fields), materials.search.query());
            if query.kind == Kind::Hurried && !materials.destinations[id.0 as usize].is_detour {
                // Stages let it fade, so that a whole path is tried now and then.
                let (work, weight) =
                    if query.ends_at > 0.0 { (0.0, 0.002) } else { (query.spent as f32, 0.25) };
                self.hurried_work += (work - self.hurried_work) * weight;
            }
            let destination = &mut materials.destinations[id.0 as usize];
            destination.keep(Plan {
                size: query.size,
                sizes: query.sizes,
                field,
                reach: query.reach(),
                ends_at: query.ends_at,
                planned_at: materials.now,
                met_jam: query.met_jam,
                is_rough: query.kind.is_hurried() && !destination.is_detour,
                asker: None,
            });
            (destination.was_interrupted, self.searching) = (false, None);
        }
    }

    fn start_search(&mut self, materials: &mut Materials) -> Option<DestinationId> {
        while let Some(id) = self.queue.pop_front() {
            let is_at_leisure = self.at_leisure > self.queue.len();
            self.at_leisure -= usize::from(is_at_leisure);
            let destination = &mut materials.destinations[id.0 as usize];
            destination.is_queued = false;
            let mut asked = destination.plans.iter_mut().filter_map(|plan| Some((plan.asker.take()?, *plan)));
            let Some((asker, plan)) = asked.next().filter(|_| destination.users > 0) else { continue };
            let (kind, stage) = self.choose(destination, &plan, asker, is_at_leisure);
            let legs = LegCosts {
                ground: materials.ground.walkable(plan.size),
                jams: materials.jams,
                now: materials.now,
            };
            materials.search.start(legs, [asker, destination.spot], kind, stage);
            if destination.plans.iter().any(|plan| plan.asker.is_some()) {
                self.enqueue(id, destination, true);
            }
            return Some(id);
        }
        None
    }

    /// How to search, and the metres of the first stage if that will do.
    fn choose(
        &self,
        destination: &Destination,
        plan: &Plan,
        asker: Spot,
        is_at_leisure: bool,
    ) -> (Kind, Option<f32>) {
        let (is_winding, waiting) = (self.hurried_work > WINDING, self.queue.len() - self.at_leisure);
        let is_passing = destination.is_detour || destination.was_interrupted;
        let is_pressed = self.queue.len() > BACKLOG || is_winding && !is_at_leisure && waiting > 0;
        let far = (asker.at.distance(destination.spot.at) > FAR).then_some(LONG_STAGE);
        match destination.users {
            1 if is_passing || is_pressed => (Kind::Hurried, is_winding.then_some(SHORT_STAGE).or(far)),
            1 => (Kind::Single, far),
            _ if is_passing => (Kind::Sketch(plan.reach), None),
            _ => (Kind::Shared(plan.reach), None),
        }
    }
}
