//! One step of those who are due: they look round, their model advises, and their legs move.
//! In a cluster only the stand-in does that, and the others take over its motion.

use fearless_simd::Simd;
use glam::Vec2;

use super::legs::{Legs, UNSTICKING};
use super::models::Models;
use super::neighbours::{Neighbours, Seen};
use super::steering::{Advice, Model, Question};
use super::{Motion, Walker, for_each_where};
use crate::random::{self, Purpose};

/// People who go through each part of a step together.
const AT_ONCE: usize = 16;
/// In place of a stand-in's slot.
pub(crate) const ALONE: u32 = u32::MAX;

/// Someone's cluster.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Company {
    /// The slot of its stand-in.
    pub lead: u32,
    /// The mean of the metres a second that its members want.
    pub speed: f32,
}

impl Company {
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

impl Stride<'_> {
    /// Steps all but the members of clusters. `walkers` and `leads` begin at the slot `first`.
    #[inline(always)]
    pub fn take_all<S: Simd>(&self, simd: S, first: usize, walkers: &mut [Walker], leads: &mut [Lead]) {
        const AHEAD: usize = 256;
        let Motion { scene, tempo, company, .. } = self.motion;
        let (mut neighbours, mut due) = (None, [0; AHEAD]);
        for (chunk, slots) in scene.grid.slots()[first..][..walkers.len()].chunks(AHEAD).enumerate() {
            let mut count = 0;
            for_each_where(
                slots,
                |slot| slot.is_due(tempo.now),
                |index| {
                    let slot = first + chunk * AHEAD + index;
                    due[count] = slot - first;
                    count += usize::from(Company::lead_of(company, slot).is_none_or(|lead| lead == slot));
                },
            );
            let mut left = &due[..count];
            while !left.is_empty() {
                let neighbours = neighbours.get_or_insert_with(Neighbours::new);
                left = &left[self.take_some(simd, neighbours, first, left, walkers, leads)..];
            }
        }
    }

    /// Steps the first few of `due`, which are indices into `walkers`, and returns how many.
    #[inline(always)]
    fn take_some<S: Simd>(
        &self,
        simd: S,
        neighbours: &mut Neighbours,
        first: usize,
        due: &[usize],
        walkers: &mut [Walker],
        leads: &mut [Lead],
    ) -> usize {
        let Motion { scene, tempo, company, manners, .. } = self.motion;
        let is_lead = |slot: usize| company.get(slot).is_some_and(|it| it.lead as usize == slot);
        let (mut seen, mut count): ([Seen; AT_ONCE], _) = (Default::default(), 0);
        neighbours.clear();
        while count < AT_ONCE.min(due.len()) && neighbours.has_room() {
            let (me, slot) = (&walkers[due[count]], first + due[count]);
            let sight = self.models.sight(me);
            seen[count] = if is_lead(slot) {
                neighbours.find_strangers(simd, scene.grid, slot, me, sight, company)
            } else {
                neighbours.find(simd, scene.grid, slot, me.position, sight)
            };
            count += 1;
        }
        let mut steps = [(Advice::default(), (Vec2::ZERO, 0.0), 0.0, 0.0); AT_ONCE];
        for ((&index, seen), step) in due[..count].iter().zip(&seen).zip(&mut steps) {
            let (me, slot) = (&mut walkers[index], first + index);
            let (seconds, way, own_speed) = (tempo.begin(me), me.way(), me.intent.speed);
            let goal = if me.is_standing() { Vec2::ZERO } else { way.0 };
            if std::mem::take(&mut me.is_new) && !me.is_standing() {
                (me.course, me.heading) = (goal, goal);
            }
            if is_lead(slot) {
                me.intent.speed = company[slot].speed;
            }
            let (packs, company) = (neighbours.packs(simd, seen), seen.company);
            let mut advice =
                self.models.advise(Question { simd, me, slot, goal, seen: packs, company, scene });
            if !scene.obstacles.is_empty() {
                scene.obstacles.amend(me, goal, &mut advice);
            }
            if seen.shares_spot {
                let mut own = random::keyed(0, me.row.into(), Purpose::Start, me.spot.at.x.to_bits().into());
                advice.overlap += random::direction(&mut own) * UNSTICKING;
            }
            *step = (advice, way, seconds, own_speed);
        }
        for (&index, &(advice, way, seconds, own_speed)) in due[..count].iter().zip(&steps) {
            let me = &mut walkers[index];
            let is_undisturbed = Legs::new(scene, me, seconds).take(me, advice, way, manners);
            me.intent.speed = own_speed;
            tempo.end(me, is_undisturbed);
            if is_lead(first + index) {
                let Walker { course, heading, speed, density, stalled, span, grade, .. } = *me;
                leads[index] = Lead { course, heading, speed, density, stalled, span, grade };
            }
        }
        count
    }

    /// Moves the members of clusters as their stand-ins have just moved.
    pub fn follow_all(&self, first: usize, walkers: &mut [Walker], leads: &[Lead]) {
        let Motion { scene, tempo, company, .. } = self.motion;
        for_each_where(
            &scene.grid.slots()[first..][..walkers.len()],
            |slot| slot.is_due(tempo.now),
            |index| {
                let Some(lead) = Company::lead_of(company, first + index).filter(|&it| it != first + index)
                else {
                    return;
                };
                let (me, Lead { course, heading, speed, density, stalled, span, grade }) =
                    (&mut walkers[index], leads[lead]);
                if tempo.part == 0 {
                    (me.previous, me.previous_heading) = (me.position, me.heading);
                }
                (me.course, me.heading, me.speed, me.density) = (course, heading, speed, density);
                (me.stalled, me.span, me.grade) = (stalled, span, grade);
                Legs::new(scene, me, tempo.seconds(span)).follow(me);
                tempo.end(me, false);
            },
        );
    }
}
