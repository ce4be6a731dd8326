//! Turns the people in view into instances of looks. It keeps nothing of those whom no camera sees.

mod actor;
mod face;
mod repertoire;
mod tiers;

use gentio_core::{Demeanour, Mood};
use glam::{Vec2, Vec3};
use rand::{Rng, SeedableRng};
use rand_xoshiro::SplitMix64;
use rustc_hash::FxHashMap;

use self::actor::Actor;
use self::repertoire::Repertoire;
pub use self::repertoire::first_phase;
use self::tiers::{Budget, Costs};
pub use self::tiers::{IMPOSTOR, TIERS};
use crate::Look;
use crate::built_in::{OUTFITS, Physique};

/// Three rows of basis and origin, then the colour and the custom data that the shader's include file reads.
/// The last eight survive half floats.
pub type Instance = [f32; 20];

/// Pixels of height under which someone has no state machine, and no build or face that shows.
pub const SPECK: f32 = 14.0;
/// Metres a second above which such a person is drawn walking.
pub const SPECK_WALKS: f32 = 0.25;

/// Colours that roles may be tinted with, of which 0 is none.
pub const TINTS: usize = 256;

/// One person in one frame.
#[derive(Clone, Copy, Debug)]
pub struct Sighting {
    pub id: i64,
    /// The number that [`Stage::set_look`] was given.
    pub look: usize,
    pub position: Vec3,
    /// The x and z of the unit vector that they face along.
    pub heading: Vec2,
    /// Metres, and metres a second.
    pub height: f32,
    pub speed: f32,
    pub physique: Physique,
    pub tint: u8,
    /// A cue overrules it.
    pub demeanour: Demeanour,
    /// The size of a metre on screen.
    pub pixels: f32,
    pub is_in_view: bool,
    pub casts_shadow: bool,
}

/// What a script has asked of one person.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Cue {
    /// The name of a clip, and the time on the stage's clock when it ends.
    pub clip: Option<(std::sync::Arc<str>, f64)>,
    pub mood: Option<Mood>,
}

/// The instances of one mesh.
#[derive(Default)]
pub struct Batch {
    pub instances: Vec<Instance>,
    /// The corners of a box that holds them.
    pub low: Vec3,
    pub high: Vec3,
}

/// One look's part of a frame, by tier.
pub struct Troupe {
    pub seen: [Batch; TIERS],
    pub shadows: [Batch; TIERS],
    repertoire: Repertoire,
    costs: Costs,
    /// Heights from its feet within which all of it stays.
    reach: f32,
}

#[derive(Default)]
pub struct Stage {
    pub troupes: Vec<Troupe>,
    /// By id.
    pub cues: FxHashMap<i64, Cue>,
    actors: FxHashMap<i64, Actor>,
    budget: Budget,
    /// Seconds, as of the last frame.
    time: f64,
    frame: u32,
}

/// Bits that are one person's own, the same in every frame.
pub fn quirks(id: i64, purpose: u64) -> u64 {
    SplitMix64::seed_from_u64(id.cast_unsigned().wrapping_mul(8).wrapping_add(purpose)).next_u64()
}

/// Their row of a built-in figure's palette.
pub fn outfit_of(id: i64) -> usize {
    quirks(id, 0) as usize % OUTFITS
}

impl Stage {
    /// The clip that had the larger share of someone in the last frame, and how far through it they were, from 0 to 1.
    pub fn playing(&self, id: i64) -> Option<(&str, f32)> {
        let actor = self.actors.get(&id).filter(|actor| actor.frame == self.frame)?;
        let repertoire = &self.troupes[actor.look?].repertoire;
        Some((&repertoire.clips[actor.clip()].0, actor.playback(repertoire)[0]))
    }

    /// `number` is that of a look which it replaces, or the next.
    pub fn set_look(&mut self, number: usize, look: &Look) {
        let picture = look.impostor.cell.as_vec2().length() / 2.0 / look.impostor.density;
        let troupe = Troupe {
            seen: Default::default(),
            shadows: Default::default(),
            repertoire: Repertoire::of(look),
            costs: Costs::of(look),
            reach: look.impostor.middle + picture,
        };
        self.troupes.splice(number..self.troupes.len().min(number + 1), [troupe]);
        self.actors.retain(|_, actor| actor.look != Some(number));
    }

    /// Whether the same people at the same time would give the same frame again.
    pub fn is_settled(&self) -> bool {
        !self.budget.is_easing
    }

    /// Fills the troupes' batches with `people` as they are at `time`, in seconds. Their meshes, with their
    /// shadows, take at most `triangles`.
    pub fn show(&mut self, people: &[Sighting], time: f64, triangles: usize) {
        let seconds = (time - std::mem::replace(&mut self.time, time)).max(0.0) as f32;
        self.frame = self.frame.wrapping_add(1);
        for troupe in &mut self.troupes {
            troupe.seen.iter_mut().chain(&mut troupe.shadows).for_each(Batch::clear);
        }
        let squeeze = self.budget.fit(people, |look| &self.troupes[look].costs, triangles);
        let mut acting = 0;
        for person in people {
            let troupe = &mut self.troupes[person.look];
            let (cue, repertoire) = (self.cues.get(&person.id), &troupe.repertoire);
            let asked = cue.and_then(|cue| cue.clip.as_ref()).filter(|(_, until)| time < *until);
            let rest = asked.and_then(|(name, _)| repertoire.find(name));
            let rest = rest.unwrap_or_else(|| repertoire.clip_of(person.demeanour.stance.into()));
            let (face, playback) = if person.pixels * person.height < SPECK {
                (0, repertoire.sketch(person, rest, time))
            } else {
                let actor = self.actors.entry(person.id).or_default();
                actor.act(person, repertoire, rest, seconds, self.frame);
                acting += 1;
                (
                    face::code(person, cue.and_then(|cue| cue.mood), actor.state(repertoire), time),
                    actor.playback(repertoire),
                )
            };
            troupe.add(person, instance(person, face, playback), squeeze);
        }
        // The sweep reads the whole table, so it waits until a fifth of those in it are no longer drawn.
        if self.actors.len() > acting + acting / 4 {
            self.actors.retain(|_, actor| actor.frame == self.frame);
            self.actors.shrink_to(2 * acting);
        }
    }
}

impl Troupe {
    fn add(&mut self, person: &Sighting, mut instance: Instance, squeeze: f32) {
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

impl Batch {
    fn clear(&mut self) {
        self.instances.clear();
        (self.low, self.high) = (Vec3::INFINITY, Vec3::NEG_INFINITY);
    }

    fn add(&mut self, instance: Instance, feet: Vec3, reach: f32) {
        self.instances.push(instance);
        (self.low, self.high) = (self.low.min(feet - reach), self.high.max(feet + reach));
    }
}

#[rustfmt::skip]
fn instance(person: &Sighting, face: u32, [first, second, clips, fade]: [f32; 4]) -> Instance {
    let Sighting { position, height, physique, .. } = *person;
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
    use super::*;
    use crate::built_in::Figure;

    #[test]
    fn those_who_have_gone_leave_no_room_taken() {
        let person = |id| Sighting {
            id,
            look: 0,
            position: Vec3::ZERO,
            heading: Vec2::X,
            height: 1.7,
            speed: 1.0,
            physique: Physique::default(),
            tint: 0,
            demeanour: Demeanour::default(),
            pixels: 100.0,
            is_in_view: true,
            casts_shadow: false,
        };
        let mut stage = Stage::default();
        stage.set_look(0, &Figure::Dog.look());
        for (turn, count) in (0..).zip([650, 600, 650, 620, 660]) {
            let people: Vec<_> = (0..count).map(|id| person(1000 * turn + id)).collect();
            stage.show(&people, turn as f64, usize::MAX);
            assert_eq!(stage.actors.len(), people.len(), "in turn {turn}");
            assert!(stage.actors.capacity() <= 4 * people.len(), "in turn {turn}");
        }
    }
}
