//! Notices a journey that gets nowhere.

use glam::{IVec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

/// Someone is stuck who stays within so many metres for so many seconds. The second pair is for those who pace up
/// and down.
const STUCK_WITHIN: [(f32, f32); 2] = [(1.5, 20.0), (6.0, 90.0)];
/// Metres a second below which someone gets longer, in proportion.
const SLOW: f32 = 0.5;
/// In a queue, time counts for one part in so many: at its head, more for each metre from there, and while it moves.
const AT_THE_HEAD: f32 = 2.0;
const PER_METRE: f32 = 2.0;
const WHILE_MOVING: f32 = 100.0;
/// A queue moves if anyone in a crowd has got on in the last so many seconds, in a cell of so many metres or in one
/// next to it. The cells repeat after so many.
const LATELY: f64 = 15.0;
const CELL: f32 = 16.0;
const CELLS: i32 = 32;

/// What holds up someone who is on a journey.
#[derive(Clone, Copy)]
pub(crate) enum Hindrance {
    Nothing,
    /// A crowd, or their own choice to stand. It is so many metres to the opening that they queue for.
    Queue(f32),
    /// Others who are on their way close by.
    HemmedIn,
    /// Something that the order waits for however long it takes, such as a closed crossing or room in a place.
    Wait,
}

/// One look at someone who is on a journey.
#[derive(Clone, Copy)]
pub(crate) struct Sample {
    pub position: Vec3,
    /// Metres a second at which they would walk.
    pub speed: f32,
    pub hindrance: Hindrance,
    /// Seconds since the last one.
    pub seconds: f32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Headway {
    /// For each of `STUCK_WITHIN`: where they last got to, and the seconds that they have lost there.
    anchors: [(Vec3, f32); 2],
    /// Since the last of those.
    has_queued: bool,
}

/// When someone in a crowd last got on, by cell.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct QueueFlow([[f32; CELLS as usize]; CELLS as usize]);

impl Default for QueueFlow {
    fn default() -> Self {
        Self([[f32::MIN; CELLS as usize]; CELLS as usize])
    }
}

impl QueueFlow {
    fn at(&mut self, point: Vec3, offset: IVec2) -> &mut f32 {
        let cell = ((point.xz() / CELL).floor().as_ivec2() + offset).rem_euclid(IVec2::splat(CELLS));
        &mut self.0[cell.y as usize][cell.x as usize]
    }

    fn is_moving(&mut self, point: Vec3, now: f64) -> bool {
        (0..9)
            .any(|index| f64::from(*self.at(point, IVec2::new(index % 3 - 1, index / 3 - 1))) > now - LATELY)
    }
}

impl Headway {
    /// Says whether they are stuck.
    pub(super) fn note(&mut self, sample: Sample, flow: &mut QueueFlow, now: f64) -> bool {
        let share = match sample.hindrance {
            Hindrance::Queue(_) | Hindrance::HemmedIn if flow.is_moving(sample.position, now) => {
                WHILE_MOVING.recip()
            }
            Hindrance::Nothing => 1.0,
            Hindrance::HemmedIn => AT_THE_HEAD.recip(),
            Hindrance::Queue(metres) => (AT_THE_HEAD + PER_METRE * metres).recip(),
            Hindrance::Wait => 0.0,
        };
        self.has_queued |= matches!(sample.hindrance, Hindrance::Queue(_) | Hindrance::HemmedIn);
        for (index, (anchor, lost)) in self.anchors.iter_mut().enumerate() {
            if anchor.distance(sample.position) < STUCK_WITHIN[index].0 {
                *lost += sample.seconds * share * (sample.speed / SLOW).min(1.0);
                continue;
            }
            (*anchor, *lost) = (sample.position, 0.0);
            // Jostling does not take anyone that far.
            if index == 1 && std::mem::take(&mut self.has_queued) {
                *flow.at(sample.position, IVec2::ZERO) = now as f32;
            }
        }
        self.anchors.iter().zip(STUCK_WITHIN).any(|((_, lost), (_, most))| *lost > most)
    }
}
