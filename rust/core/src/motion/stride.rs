//! One step of those who are due: they look round, their model advises, and their legs move.
//! In a cluster only the stand-in does that, and the others take over its motion.

use std::hint::black_box;

use fearless_simd::Simd;
use glam::{Vec2, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::contacts::Contacts;
use super::locomotion::{Locomotion, UNSTICKING};
use super::models::Models;
use super::neighbours::{Looker, Neighbours, Seen};
use super::schedule::SPARSE;
use super::steering::{Advice, Question};
use super::{Motion, Passers, Slot, Walker, for_each_where};
use crate::agents::StepCounter;
use crate::base::random::{self, Purpose};

/// People who go through each part of a step together.
const AT_ONCE: usize = 64;
/// People a square metre ahead below which someone who touches nobody need not look at every tick.
const AT_EASE: f32 = 1.5;
/// In place of a stand-in's slot.
pub(crate) const ALONE: u32 = u32::MAX;

/// Someone's cluster.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct ClusterLink {
    /// The slot of its stand-in.
    pub lead: u32,
    /// The mean of the metres a second that its members want.
    pub speed: f32,
}

impl ClusterLink {
    pub const NONE: Self = Self { lead: ALONE, speed: 0.0 };

    /// The stand-in of the person in `slot`. A cluster ends when its stand-in leaves it.
    #[inline(always)]
    pub fn lead_of(all: &[Self], slot: usize) -> Option<usize> {
        let lead = all.get(slot)?.lead;
        (all.get(lead as usize)?.lead == lead).then_some(lead as usize)
    }
}

/// What a stand-in's last step hands to the members.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Lead {
    course: Vec2,
    heading: Vec2,
    speed: f32,
    density: f32,
    stalled: f32,
    span: u8,
    grade: u8,
}

pub(super) struct Stride<'a> {
    pub motion: &'a Motion<'a>,
    pub models: Models,
}

/// What the parts of one person's step hand on.
#[derive(Clone, Copy, Default)]
struct Step {
    /// Into the batch.
    index: usize,
    seen: Seen,
    advice: Advice,
    contacts: Contacts,
    /// [`Walker::way`].
    way: (Vec2, f32),
    direction: Vec2,
    seconds: f32,
    /// What a stand-in wants for themselves.
    own_speed: f32,
}

impl Stride<'_> {
    /// Steps all but the members of clusters. `walkers` and `leads` begin at the slot `first`.
    /// Each part is done for many people in turn, so that the processor works on several at once.
    #[inline(always)]
    pub fn take_all<S: Simd>(&self, simd: S, first: usize, walkers: &mut [Walker], leads: &mut [Lead]) {
        let Motion { scene, timing, cluster, .. } = self.motion;
        let (mut scratch, is_due) = (None, |slot: Slot| slot.is_due(timing.now));
        for (chunk, slots) in scene.grid.slots()[first..][..walkers.len()].chunks(AT_ONCE).enumerate() {
            if !slots.iter().fold(false, |any, &slot| any | is_due(slot)) {
                continue;
            }
            let (neighbours, steps, lookers, counter) = scratch.get_or_insert_with(|| {
                (Neighbours::new(), [Step::default(); AT_ONCE], [0; AT_ONCE], StepCounter::<AT_ONCE>::new())
            });
            let (mut count, mut looking) = (0, 0);
            for_each_where(slots, is_due, |index| {
                let index = chunk * AT_ONCE + index;
                steps[count].index = index;
                count += usize::from(
                    ClusterLink::lead_of(cluster, first + index).is_none_or(|it| it == first + index),
                );
            });
            if timing.policy.longest_period > 1 {
                self.warm(steps[..count].iter().map(|step| &walkers[step.index]));
            }
            for (number, step) in steps[..count].iter_mut().enumerate() {
                lookers[looking] = number;
                looking += usize::from(self.begin(first + step.index, &mut walkers[step.index], step));
            }
            let mut left = &lookers[..looking];
            while !left.is_empty() {
                left = &left[self.look(simd, neighbours, first, left, steps, walkers)..];
            }
            self.turn(&mut steps[..count], walkers);
            for step in &steps[..count] {
                self.finish(first + step.index, &mut walkers[step.index], step, leads);
            }
            self.count(counter, steps[..count].iter().map(|step| step.index), walkers);
        }
    }

    /// Those with long steps are not in the cache. Reading for several in a row lets their waits for memory overlap.
    #[inline(always)]
    fn warm<'w>(&self, walkers: impl Iterator<Item = &'w Walker> + Clone) {
        let scene = &self.motion.scene;
        walkers.clone().for_each(|it| {
            _ = black_box((it.position.x, it.heading.x, it.intent.speed, it.density, it.span))
        });
        for walker in walkers {
            let triangle = scene.grounds[walker.ground as usize].triangle(walker.spot.triangle);
            black_box((triangle.corners[0].x, triangle.cost, scene.grid.warm(walker.spot.at)));
        }
    }

    #[inline(always)]
    fn is_lead(&self, slot: usize) -> bool {
        self.motion.cluster.get(slot).is_some_and(|it| it.lead as usize == slot)
    }

    /// Says whether they look round in this step. If not, their last advice holds.
    #[inline(always)]
    fn begin(&self, slot: usize, me: &mut Walker, step: &mut Step) -> bool {
        let looks = self.motion.timing.begin(me);
        step.seconds = self.motion.timing.seconds(me.span);
        step.contacts.clear();
        (step.way, step.own_speed) = (me.way(), me.intent.speed);
        step.advice =
            Advice { swerve: me.swerve, speed: me.allowed, density: me.density, ..Advice::default() };
        if std::mem::take(&mut me.is_new) && !me.is_standing() {
            (me.course, me.heading) = (step.way.0, step.way.0);
        }
        if self.is_lead(slot) {
            me.intent.speed = self.motion.cluster[slot].speed;
        }
        looks && me.is_up() && !(self.motion.timing.may_coast(me) && self.coast(me, &mut step.advice))
    }

    /// Has someone far go straight on, minding neither walls nor people, and says whether there are few enough.
    #[inline(always)]
    fn coast(&self, me: &mut Walker, advice: &mut Advice) -> bool {
        let Motion { scene, passers, .. } = self.motion;
        let among =
            |it: &Passers| it.grid.density_round(me.spot.at + (scene.terrain.origin - it.origin).xz());
        let density = passers.iter().fold(scene.grid.density_round(me.spot.at), |sum, it| sum + among(it));
        if density >= SPARSE || me.density >= SPARSE || !scene.obstacles.are_far_from(me.position) {
            return false;
        }
        let speed = me.intent.speed * self.motion.params.share_of_speed_among(density);
        *advice = Advice { speed, density, ..Advice::default() };
        (me.swerve, me.allowed, me.is_at_ease, me.wall_free) = (Vec2::ZERO, speed, false, f32::MIN_POSITIVE);
        true
    }

    /// Advises the first few of `lookers`, which are numbers of `steps`, and returns how many.
    #[inline(always)]
    fn look<S: Simd>(
        &self,
        simd: S,
        neighbours: &mut Neighbours,
        first: usize,
        lookers: &[usize],
        steps: &mut [Step],
        walkers: &mut [Walker],
    ) -> usize {
        let Motion { scene, cluster, passers, .. } = self.motion;
        let mut count = 0;
        neighbours.clear();
        while count < lookers.len() && neighbours.has_room() {
            let step = &mut steps[lookers[count]];
            let (me, slot) = (&walkers[step.index], first + step.index);
            let looker = Looker { slot, me, sight: self.models.sight(me) };
            if self.is_lead(slot) {
                neighbours.find_strangers(simd, scene.grid, looker, cluster, &mut step.seen);
            } else {
                neighbours.find(simd, scene.grid, looker, &mut step.seen);
            }
            for passers in *passers {
                neighbours.find_passers(simd, passers, scene.terrain.origin, looker, &mut step.seen);
            }
            neighbours.close(&mut step.seen);
            count += 1;
        }
        for &number in &lookers[..count] {
            let Step { index, seen, advice, contacts, way, seconds, .. } = &mut steps[number];
            let (me, slot) = (&mut walkers[*index], first + *index);
            let goal = if me.is_standing() { Vec2::ZERO } else { way.0 };
            let (packs, cluster) = (neighbours.packs(simd, seen), seen.cluster);
            let (seconds, side) = (*seconds, self.motion.params.side);
            let question =
                Question { simd, me, slot, goal, seen: packs, cluster, scene, seconds, contacts, side };
            self.models.advise(question, advice);
            if me.intent.keeps_lane {
                let outward = goal.perp() * side;
                advice.swerve -= outward * advice.swerve.dot(outward).max(0.0);
            }
            if !scene.obstacles.is_empty() {
                scene.obstacles.amend(me, goal, advice);
            }
            if seen.shares_spot {
                let mut own = random::keyed(0, me.row.into(), Purpose::Start, me.spot.at.x.to_bits().into());
                advice.overlap += random::direction(&mut own) * UNSTICKING;
            }
            (me.swerve, me.allowed, me.is_by_fallen) = (advice.swerve, advice.speed, seen.has_fallen);
            me.is_at_ease = (advice.room > 0.0) & (advice.density < AT_EASE) & !me.is_standing();
        }
        count
    }

    /// Each of these loops waits on a root and a division for each person, so they are kept short.
    #[inline(always)]
    fn turn(&self, steps: &mut [Step], walkers: &mut [Walker]) {
        let Motion { scene, params, .. } = self.motion;
        for step in steps.iter_mut() {
            step.direction = Locomotion::direction(&walkers[step.index], &step.advice, step.way.0);
        }
        for step in steps.iter() {
            let me = &mut walkers[step.index];
            if me.is_walking() {
                Locomotion::new(scene, me, step.seconds).steer(
                    me,
                    step.advice.speed,
                    step.direction,
                    step.way,
                    params,
                );
            }
        }
        for step in steps.iter() {
            let me = &mut walkers[step.index];
            if me.is_walking() {
                Locomotion::new(scene, me, step.seconds).face(me, step.way.0);
            }
        }
    }

    #[inline(always)]
    fn finish(&self, slot: usize, me: &mut Walker, step: &Step, leads: &mut [Lead]) {
        let Motion { scene, timing, .. } = self.motion;
        let is_undisturbed =
            Locomotion::new(scene, me, step.seconds).among(&step.contacts).take(me, step.advice, step.way);
        timing.end(me, is_undisturbed);
        if self.is_lead(slot) {
            me.intent.speed = step.own_speed;
            let Walker { course, heading, speed, density, stalled, span, grade, .. } = *me;
            leads[step.index] = Lead { course, heading, speed, density, stalled, span, grade };
        }
    }

    /// Adds the steps that have ended, of those at `indices`, to their odometers.
    #[inline(always)]
    fn count(
        &self,
        counter: &mut StepCounter<AT_ONCE>,
        indices: impl ExactSizeIterator<Item = usize> + Clone,
        walkers: &mut [Walker],
    ) {
        let timing = self.motion.timing;
        for (at, index) in (0..AT_ONCE).zip(indices.clone()) {
            let me = &walkers[index];
            counter.set(at, me.legs, me.step(), me.heading, f32::from(me.span) * timing.tick);
        }
        counter.measure(indices.len());
        for (at, index) in (0..AT_ONCE).zip(indices) {
            let me = &mut walkers[index];
            if timing.is_over(me) {
                counter.apply(at, &mut me.legs, &mut me.odometer);
            }
        }
    }

    /// Moves the members of clusters as their stand-ins have just moved.
    pub fn follow_all(&self, first: usize, walkers: &mut [Walker], leads: &[Lead]) {
        let Motion { scene, timing, cluster, .. } = self.motion;
        let (slots, is_due) =
            (&scene.grid.slots()[first..][..walkers.len()], |slot: Slot| slot.is_due(timing.now));
        let (mut counter, mut moved, mut count) = (StepCounter::new(), [0; AT_ONCE], 0);
        for_each_where(slots, is_due, |index| {
            let Some(lead) = ClusterLink::lead_of(cluster, first + index).filter(|&it| it != first + index)
            else {
                return;
            };
            let (me, Lead { course, heading, speed, density, stalled, span, grade }) =
                (&mut walkers[index], leads[lead]);
            if timing.part == 0 {
                (me.previous, me.previous_heading) = (me.position, me.heading);
            }
            (me.course, me.heading, me.speed, me.density) = (course, heading, speed, density);
            (me.stalled, me.span, me.grade, me.is_at_ease) = (stalled, span, grade, false);
            Locomotion::new(scene, me, timing.seconds(span)).follow(me);
            timing.end(me, false);
            (moved[count], count) = (index, count + 1);
            if count == AT_ONCE {
                self.count(&mut counter, moved[..std::mem::take(&mut count)].iter().copied(), walkers);
            }
        });
        self.count(&mut counter, moved[..count].iter().copied(), walkers);
    }
}
