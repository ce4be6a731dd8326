//! Turns the people in view into instances of looks. It keeps nothing of those whom no camera sees.

use gentio_figures::Look;
use rustc_hash::FxHashMap;

use crate::animator::{self, Animator, Frame};
use crate::batch::Batch;
use crate::clip_table::ClipTable;
use crate::face;
use crate::person::{TINY, VisiblePerson};
use crate::tiers::{IMPOSTOR, TIERS, TierCosts, TriangleBudget};
use crate::variation::outfit_of;

pub const INSTANCE_FLOATS: usize = 20;

/// Three rows of basis and origin, then the colour and the custom data that the shader's include file reads.
/// The last eight survive half floats.
pub type Instance = [f32; INSTANCE_FLOATS];

/// One look's part of a frame, by tier.
pub struct LookBatches {
    pub seen: [Batch<INSTANCE_FLOATS>; TIERS],
    pub shadows: [Batch<INSTANCE_FLOATS>; TIERS],
    table: ClipTable,
    costs: TierCosts,
    /// Heights from its feet within which all of it stays.
    reach: f32,
}

#[derive(Default)]
pub struct Instancer {
    looks: Vec<LookBatches>,
    animators: FxHashMap<i64, Animator>,
    budget: TriangleBudget,
    /// Seconds, as of the last frame.
    time: f64,
    frame: u32,
}

impl Instancer {
    /// `number` is that of a look which it replaces, or the next.
    pub fn set_look(&mut self, number: usize, look: &Look) {
        let picture = look.impostor.cell.as_vec2().length() / 2.0 / look.impostor.density;
        let batches = LookBatches {
            seen: Default::default(),
            shadows: Default::default(),
            table: ClipTable::of(look),
            costs: TierCosts::of(look),
            reach: look.impostor.middle + picture,
        };
        self.looks.splice(number..self.looks.len().min(number + 1), [batches]);
        self.animators.retain(|_, animator| animator.look != Some(number));
    }

    pub fn batches(&self, look: usize) -> &LookBatches {
        &self.looks[look]
    }

    pub fn clip_table(&self, look: usize) -> &ClipTable {
        &self.looks[look].table
    }

    /// Whether the same people at the same time would give the same frame again.
    pub fn is_settled(&self) -> bool {
        !self.budget.is_easing
    }

    /// Fills the looks' batches with `people` as they are at `time`, in seconds. Their meshes, with their
    /// shadows, take at most `triangles`.
    pub fn fill(&mut self, people: &[VisiblePerson], time: f64, triangles: usize) {
        let seconds = (time - std::mem::replace(&mut self.time, time)).max(0.0) as f32;
        self.frame = self.frame.wrapping_add(1);
        let frame = Frame { number: self.frame, time, seconds };
        for batches in &mut self.looks {
            batches.seen.iter_mut().chain(&mut batches.shadows).for_each(Batch::clear);
        }
        let squeeze = self.budget.fit(people, |look| &self.looks[look].costs, triangles);
        let mut animated = 0;
        for person in people {
            let batches = &mut self.looks[person.look];
            let table = &batches.table;
            let (face, playback) = if person.pixels * person.height < TINY {
                (0, animator::without_fades(person, table))
            } else {
                let animator = self.animators.entry(person.id).or_default();
                animator.advance(person, table, frame);
                animated += 1;
                (face::code(person, animator.kind(table), time), animator.playback(table))
            };
            batches.add(person, instance(person, face, playback), squeeze);
        }
        // The sweep reads the whole table, so it waits until a fifth of those in it are no longer drawn.
        if self.animators.len() > animated + animated / 4 {
            self.animators.retain(|_, animator| animator.frame == self.frame);
            self.animators.shrink_to(2 * animated);
        }
    }
}

impl LookBatches {
    fn add(&mut self, person: &VisiblePerson, mut instance: Instance, squeeze: f32) {
        /// The place of the dissolve, and the value there that marks a shadow.
        const DISSOLVE: usize = 15;
        const SHADOW: f32 = 2.0;
        let (choice, reach) = (self.costs.choose(person, squeeze), self.reach * person.height);
        if let Some(tier) = choice.shadow {
            instance[DISSOLVE] = SHADOW;
            self.shadows[tier].add(instance, person.position, reach);
        }
        if let Some(tier) = choice.seen {
            instance[DISSOLVE] = choice.dissolve;
            self.seen[tier].add(instance, person.position, reach);
            if choice.dissolve > 0.0 {
                instance[DISSOLVE] = -choice.dissolve;
                self.seen[IMPOSTOR].add(instance, person.position, reach);
            }
        }
    }
}

#[rustfmt::skip]
fn instance(person: &VisiblePerson, face: u32, [first, second, clips, fade]: [f32; 4]) -> Instance {
    let VisiblePerson { position, height, physique, .. } = *person;
    let way = person.heading * height;
    let outfit = outfit_of(person.id);
    let head = (((physique.head - 0.82) / 0.04) as u32).min(7);
    let build = (((physique.build + 0.55) * 10.0) as u32).min(15);
    [
        way.y,  0.0,    way.x, position.x,
        0.0,    height, 0.0,   position.y,
        -way.x, 0.0,    way.y, position.z,
        outfit as f32, (head + 8 * u32::from(person.tint)) as f32, (build + 16 * face) as f32, 0.0,
        first, second, clips, fade,
    ]
}

#[cfg(test)]
mod tests {
    use gentio_figures::built_in::Figure;

    use super::*;

    #[test]
    fn those_who_have_gone_leave_no_room_taken() {
        let person =
            |id| VisiblePerson { id, height: 1.7, pixels: 100.0, is_in_view: true, ..Default::default() };
        let mut instancer = Instancer::default();
        instancer.set_look(0, &Figure::Dog.look());
        for (turn, count) in (0..).zip([650, 600, 650, 620, 660]) {
            let people: Vec<_> = (0..count).map(|id| person(1000 * turn + id)).collect();
            instancer.fill(&people, turn as f64, usize::MAX);
            assert_eq!(instancer.animators.len(), people.len(), "in turn {turn}");
            assert!(instancer.animators.capacity() <= 4 * people.len(), "in turn {turn}");
        }
    }
}
