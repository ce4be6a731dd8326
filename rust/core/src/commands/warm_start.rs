//! Puts a new population where it would be found minutes later.

use std::ops::Range;

use glam::Vec3Swizzles;

use crate::agents::{Gait, Intent, Stance};
use crate::base::random::{self, Purpose};
use crate::behavior::Rounds;
use crate::behavior::{Opening, Perception, SEAT_HEIGHT, Task, Visit, VisitStage};
use crate::crowd::{Crowd, placing, tasks};
use crate::nav::ground::Spot;
use crate::scenery::Scenery;
use crate::stepper::{self, Stepper};
use crate::zones::{Activity, Site};

/// For those in `rows`, who have just been placed.
pub(super) fn apply(
    rows: Range<usize>,
    rounds: &mut Rounds,
    crowd: &mut Crowd,
    scenery: &Scenery,
    stepper: &Stepper,
) {
    let placer = Placer { scenery, stepper };
    for row in rows.filter(|_| !scenery.sites().all().is_empty()) {
        if !matches!(crowd.roster[row].mind.task, Task::Wander(_)) || tasks::is_scripted(crowd, scenery, row)
        {
            continue;
        }
        match placer.perception(crowd).opening(row, rounds) {
            Opening::Walking(task) => crowd.roster[row].mind.task = task,
            Opening::Staying(site, seconds) => placer.bring_in(row, &scenery.sites()[site], seconds, crowd),
        }
    }
}

/// Begins stays with no walk there.
pub(super) struct Placer<'a> {
    pub scenery: &'a Scenery,
    pub stepper: &'a Stepper,
}

impl<'a> Placer<'a> {
    fn perception<'b>(&self, crowd: &'b Crowd) -> Perception<'b>
    where
        'a: 'b,
    {
        stepper::perception(crowd, self.scenery, self.stepper.sorting().grid(), 0.0, 0.0)
    }

    /// With their company. Those of it for whom the place is not stand outside.
    pub fn bring_in(&self, head: usize, site: &Site, seconds: f32, crowd: &mut Crowd) {
        let company = crowd.roster[head].mind.membership.map(|it| crowd.groups[it.group].members.clone());
        let rows: Vec<_> =
            company.map_or(vec![head], |members| members.iter().map(|&it| it as usize).collect());
        if crowd.attendance[site.number].booked() + rows.len() > site.capacity {
            return;
        }
        for row in rows {
            let walker = *crowd.roster.walker(row);
            let Some(floor) = site.floors[walker.ground as usize] else { continue };
            let ground = self.scenery.ground(walker.ground).walkable(walker.size);
            let mut random = random::keyed(crowd.seed, crowd.roster[row].who.number, Purpose::Start, 1);
            let goes_in = row == head || self.perception(crowd).would_join(row, site.number);
            let mut aim = site.anywhere(&mut random);
            if !goes_in {
                let (outside, outward) = site.edge(aim);
                aim += outward * (1.0 - outside);
            }
            let trace = ground.trace(floor.anchor, aim);
            // Those whom a wall has stopped would stand in a row along it.
            let share = if trace.wall.is_some() { random::between(&mut random, 0.1, 0.9) } else { 1.0 };
            let spot = ground.trace(floor.anchor, floor.anchor.at.lerp(trace.end.at, share)).end;
            self.put(row, spot, crowd);
            if goes_in {
                self.begin_stay(row, site, seconds, crowd);
            }
        }
    }

    fn put(&self, row: usize, spot: Spot, crowd: &mut Crowd) {
        let (ground, until_decision) =
            (crowd.roster.walker(row).ground, crowd.roster.walker(row).until_decision);
        placing::put_on(crowd, self.scenery, row, ground, spot);
        crowd.roster.walker_mut(row).until_decision = until_decision;
    }

    fn begin_stay(&self, row: usize, site: &Site, seconds: f32, crowd: &mut Crowd) {
        let (is_line, rank) =
            (site.place.activity == Activity::Queue, crowd.attendance[site.number].visitors().len());
        let until = if is_line { f64::MAX } else { crowd.time.now + f64::from(seconds) };
        let visit = if site.links.is_in_sequence || !crowd.roster[row].who.is_resident {
            Visit::led(site.number)
        } else {
            Visit::new(site.number, VisitStage::Entering, until)
        };
        tasks::book(
            crowd,
            self.scenery,
            row,
            Task::Visit(Visit { stage: VisitStage::Entering, until, ..visit }),
        );
        let Some(visit) = crowd.roster[row].mind.task.visit() else { return };
        let post = site.posts.get(if is_line { rank } else { visit.post.map_or(usize::MAX, usize::from) });
        if let Some(post) = post {
            let (own, theirs) =
                (self.scenery.ground(crowd.roster.walker(row).ground), self.scenery.ground(post.ground));
            let is_own = crowd.roster.walker(row).ground == post.ground;
            self.put(row, if is_own { post.spot } else { own.nearest(theirs.point(post.spot)) }, crowd);
            crowd.roster.walker_mut(row).turn_to(post.facing);
        }
        let home = crowd.roster.walker(row).spot.at;
        tasks::assign(
            crowd,
            self.scenery,
            row,
            Task::Visit(Visit { stage: VisitStage::Staying(home), ..visit }),
        );
        if site.is_door() {
            crowd.entrants.push(crowd.roster[row].who.id);
        }
        if let Some((seat, facing)) = post.and_then(|post| Some((post.seat?, post.facing))) {
            let (record, walker) = crowd.roster.both_mut(row);
            let feet = seat.with_y(walker.position.y.max(seat.y - SEAT_HEIGHT * record.who.body.height));
            walker.intent =
                Intent { gait: Gait::Placed(feet.y), aim: feet.xz(), facing, ..Intent::default() };
            (walker.position, walker.previous, record.mind.stance) = (feet, feet, Stance::Sit);
        }
    }
}
