//! Carries people and what they are doing over from one ground to another.

use glam::Vec3;

use crate::ground::Spot;
use crate::minds::{Errand, Task};
use crate::motion::Gait;
use crate::plan::lift;
use crate::routes::Progress;
use crate::world::{Event, Id, World};

/// Metres within which someone whose ground has gone is put on other ground. Beyond that they leave.
const RESCUE: f32 = 8.0;
/// Metres within which a target that has lost its ground is replaced by the nearest.
const OFF_GROUND: f32 = 2.0;

impl World {
    /// Everyone's spots are of former grounds, and their routes are gone. `point` says where such a spot was,
    /// and `same` may know it on a present ground. Returns those who have no ground near them.
    pub(crate) fn resettle(
        &mut self,
        point: impl Fn(u32, Spot) -> Vec3,
        same: impl Fn(u32, u32, Spot) -> Option<Spot>,
    ) -> Vec<Id> {
        let mut lost = Vec::new();
        for slot in 0..self.roster.walkers.len() {
            let walker = &mut self.roster.walkers[slot];
            if walker.is_gone {
                // They are not stepped again, but until the next sort others may look at them.
                (walker.ground, walker.spot, walker.intent.gait, walker.settled_at) =
                    (0, Spot::default(), Gait::Stand, None);
                continue;
            }
            let (row, from) = (walker.row as usize, walker.ground);
            let record = &mut self.roster.rows[row];
            let (mind, id, to) =
                (&mut record.mind, record.who.id, self.networks.of_role[record.who.role as usize].0);
            let ground = &self.networks.grounds[to as usize];
            let near = |spot: Spot, reach: f32| {
                same(from, to, spot).or_else(|| ground.nearest_within(point(from, spot), reach, |_| true))
            };
            (mind.route, mind.is_on_detour, mind.progress, walker.settled_at) =
                (None, false, Progress::default(), None);
            let errand = mind
                .task
                .errand()
                .and_then(|it| Some(Errand { target: near(it.target, it.radius + OFF_GROUND)?, ..it }));
            match (&mut mind.task, errand) {
                (Task::Go(held), Some(errand)) => *held = errand,
                (Task::Go(_), None) => {
                    self.events.push(Event::OrderFailed(id));
                    mind.task = Task::hold(walker.spot.at, None);
                }
                (Task::Hold(hold), _) => hold.errand = errand,
                (Task::Flee(flight), _) => flight.refuge = flight.refuge.and_then(|it| near(it, OFF_GROUND)),
                _ => {}
            }

            // Someone on a link goes on along it, if it is still there.
            let exit =
                walker.is_on_link().then(|| ground.nodes.link_end_at(walker.intent.aim, walker.position.y));
            let start =
                if exit == Some(None) { walker.position } else { lift(walker.spot.at, walker.position.y) };
            let spot = same(from, to, walker.spot).filter(|_| exit != Some(None));
            let spot = spot.or_else(|| ground.nearest_within(start, RESCUE, |_| true));
            let is_driven = matches!(mind.task, Task::Driven(_));
            lost.extend((spot.is_none() && !is_driven).then_some(id));
            let spot = spot.unwrap_or_else(|| ground.nearest(start));
            let has_moved = spot.at.distance(walker.spot.at) > 0.01
                || (ground.point(spot).y - start.y).abs() > 1.0 && exit.is_none();
            (walker.ground, walker.spot, walker.wall_free) = (to, spot, 0.0);
            match exit {
                Some(Some(exit)) if !has_moved => walker.intent.gait = Gait::Cross(exit),
                None if !has_moved || is_driven => {}
                _ => {
                    if let Task::Hold(hold) = &mut mind.task {
                        hold.home = spot.at;
                    }
                    self.put_on(row, to, spot);
                }
            }
        }
        lost
    }

    /// The rest of it, once the places lie on the present grounds.
    pub(crate) fn finish_resettling(&mut self, lost: &[Id]) {
        for row in 0..self.count() {
            if self.roster.rows[row].mind.task.errand().is_some() {
                self.keep_route(row, None);
            }
        }
        self.ground_quarries();
        for &group in &self.groups.drilled {
            self.groups.all[group as usize].drill.iter_mut().for_each(|drill| drill.places.clear());
        }
        self.make_room(0).ok();
        self.despawn(lost);
    }
}
