//! The floor under someone, what they look at and what they carry.

use gentio_core::{Id, Mood, Movement, Prop, Snapshot};
use glam::{Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;

use crate::person::VisiblePerson;
use crate::variation::{Purpose, random_bits};

/// Metres within which everyone looks at a player before them, and within which some do now and then.
const NOTICED: [f32; 2] = [2.5, 7.0];
/// The cosine of the angle within which a player is before them.
const BEFORE: f32 = -0.1;
/// Seconds from one such glance to the next, and the most of that time which it takes.
const GLANCES: f64 = 7.0;
const LONGEST_GLANCE: f64 = 0.7;
/// Metres from a player's floor to their face. A node that is lower than that above someone's floor is taken to be on it.
const FACE: f32 = 1.6;

/// It is asked only about those who are large enough on screen for the answer to show.
pub trait Surroundings {
    /// The height of their floor at `point`, if they stand on it.
    fn floor(&self, _id: Id, _point: Vec3) -> Option<f32> {
        None
    }

    /// The same without those who lie there, and also if they lie themselves.
    fn bare_floor(&self, id: Id, point: Vec3) -> Option<f32> {
        self.floor(id, point)
    }

    /// What their head turns to.
    fn sight(&self, _person: &VisiblePerson, _time: f64) -> Option<Vec3> {
        None
    }

    /// Each with the metres that it reaches from its bone.
    fn visit_props(&self, _id: Id, _visit: impl FnMut(&Prop, f32)) {}
}

/// Level ground, with nothing on it.
impl Surroundings for () {}

/// Where the game's nodes are that people look at.
#[derive(Clone, Default, PartialEq)]
pub struct Sights {
    pub players: Vec<Vec3>,
    /// By the key that a cue has.
    pub watched: FxHashMap<u64, Vec3>,
}

#[derive(Clone, Copy)]
pub struct PropSize {
    pub triangles: u32,
    /// Metres from its origin.
    pub reach: f32,
}

/// Those of a crowd in its level.
#[derive(Clone, Copy)]
pub struct Level<'a> {
    pub snapshot: Snapshot<'a>,
    pub sights: &'a Sights,
    /// By the key of the mesh.
    pub props: &'a FxHashMap<u64, PropSize>,
}

impl Surroundings for Level<'_> {
    fn floor(&self, id: Id, point: Vec3) -> Option<f32> {
        self.snapshot.vicinity(id)?.floor(point)
    }

    fn bare_floor(&self, id: Id, point: Vec3) -> Option<f32> {
        self.snapshot.vicinity(id)?.bare_floor(point)
    }

    fn sight(&self, person: &VisiblePerson, time: f64) -> Option<Vec3> {
        let face_of = |player: Vec3| match player.y - person.position.y {
            -0.5..FACE => player.with_y(person.position.y + FACE),
            _ => player + Vec3::Y * FACE / 2.0,
        };
        let cue = self.snapshot.poses().cue(person.id);
        if let Some(&watched) = cue.and_then(|it| self.sights.watched.get(&it.watched?)) {
            return Some(if self.sights.players.contains(&watched) { face_of(watched) } else { watched });
        }
        if person.mood == Mood::Afraid || person.movement == Movement::Run {
            return None;
        }
        let is_vexed = cue.is_some_and(|it| it.is_vexed(time));
        let distance = |player: &Vec3| player.distance(person.position);
        let is_before = |player: &&Vec3| {
            let (way, metres) = (**player - person.position).xz().normalize_and_length();
            // A player may be this very person.
            metres > 0.2
                && (is_vexed || way.dot(person.heading) > BEFORE)
                && (player.y - person.position.y).abs() < 1.5 * FACE
        };
        let player =
            self.sights.players.iter().filter(is_before).min_by(|a, b| distance(a).total_cmp(&distance(b)));
        let within = |metres: f32| player.filter(|it| distance(it) < metres).copied().map(face_of);
        let bits = random_bits(person.id, Purpose::Notice);
        let [start, length] = [0, 16].map(|shift| f64::from((bits >> shift) as u16) / 65536.0);
        let glances = (time / GLANCES + start).fract() < LONGEST_GLANCE * length;
        within(NOTICED[0])
            .or_else(|| self.snapshot.vicinity(person.id)?.speaker())
            .or_else(|| within(NOTICED[1]).filter(|_| glances))
    }

    fn visit_props(&self, id: Id, mut visit: impl FnMut(&Prop, f32)) {
        for prop in self.snapshot.poses().cue(id).into_iter().flat_map(|it| &it.props) {
            self.props.get(&prop.mesh).into_iter().for_each(|size| visit(prop, size.reach));
        }
    }
}
