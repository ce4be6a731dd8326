//! Where people queue. A jam is a toll on the opening that they wait for, not on the ground that
//! they stand on, so that walking round a queue to the same door gains nothing.

use serde::{Deserialize, Serialize};

use crate::nav::ground::{Ground, Section};

const SLOTS: usize = 1 << 12;
/// Seconds over which a report fades.
const MEMORY: f32 = 4.0;
/// Metres that one could walk while one person passes an opening a metre wide.
const PER_PERSON: f32 = 0.65;
/// Metres' worth of waiting that is no jam.
const LOOSE: f32 = 3.0;
/// People in a queue within `d` metres of its opening, over `d` squared.
const PACKING: f32 = 5.0;

/// The way from one triangle into the next, as someone sees it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Opening {
    pub between: [u32; 2],
    /// Metres.
    pub width: f32,
    pub distance: f32,
    /// The side that the triangles share.
    pub section: Section,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Toll {
    between: [u32; 2],
    /// The wait as of `time`, in metres that one could walk instead.
    metres: f32,
    time: f64,
}

#[derive(Default)]
pub(super) struct Jams {
    /// A toll that falls on another's slot replaces it.
    tolls: Vec<Toll>,
    /// For each triangle, the time until which one of its openings may be jammed.
    jammed_until: Vec<f64>,
}

/// Those that have ever had a toll.
#[derive(Serialize, Deserialize)]
pub(super) struct SavedJams {
    tolls: Vec<Toll>,
    jammed_until: Vec<(u32, f64)>,
}

impl SavedJams {
    pub fn is_sound(&self) -> bool {
        self.tolls.iter().all(|toll| (0.0..1e9).contains(&toll.metres) && toll.time.is_finite())
    }
}

impl Jams {
    pub fn saved(&self) -> SavedJams {
        SavedJams {
            tolls: self.tolls.iter().copied().filter(|toll| toll.metres > 0.0).collect(),
            jammed_until: (0..).zip(self.jammed_until.iter().copied()).filter(|it| it.1 > 0.0).collect(),
        }
    }

    pub fn restore(&mut self, saved: SavedJams) {
        self.tolls.fill(Toll::default());
        self.jammed_until.fill(0.0);
        saved.tolls.into_iter().for_each(|toll| self.tolls[locate(toll.between).1] = toll);
        for (triangle, until) in saved.jammed_until {
            self.jammed_until.get_mut(triangle as usize).into_iter().for_each(|it| *it = until);
        }
    }

    pub fn fit(&mut self, ground: &Ground) {
        self.tolls.resize(SLOTS, Toll::default());
        self.jammed_until.resize(ground.ids(), 0.0);
    }

    /// Counts someone who has waited for `opening` for the last `seconds`.
    pub fn report(&mut self, opening: Opening, seconds: f32, now: f64) {
        let (between, slot) = locate(opening.between);
        let metres = self.metres(between, now) + seconds / MEMORY * PER_PERSON / opening.width;
        self.tolls[slot] = Toll { between, metres, time: now };
        if metres > LOOSE {
            for triangle in between {
                self.jammed_until[triangle as usize] = now + f64::from(MEMORY);
            }
        }
    }

    /// The metres that passing between two triangles is worth.
    #[inline]
    pub fn toll(&self, between: [u32; 2], now: f64) -> f32 {
        let may_be_jammed = self.jammed_until[between[1] as usize] > now;
        if may_be_jammed { (self.metres(between, now) - LOOSE).max(0.0) } else { 0.0 }
    }

    /// The part of the toll that someone is spared by being ahead of others in the queue.
    pub fn head_start(&self, opening: Opening, now: f64) -> f32 {
        let ahead = PACKING * opening.distance * opening.distance;
        (self.toll(opening.between, now) - ahead * PER_PERSON / opening.width).max(0.0)
    }

    fn metres(&self, between: [u32; 2], now: f64) -> f32 {
        let (between, slot) = locate(between);
        let toll = self.tolls[slot];
        if toll.between == between {
            toll.metres * (1.0 - (now - toll.time) as f32 / MEMORY).max(0.0)
        } else {
            0.0
        }
    }
}

fn locate([a, b]: [u32; 2]) -> ([u32; 2], usize) {
    let between = [a.min(b), a.max(b)];
    (between, between[0].wrapping_mul(7919).wrapping_add(between[1]) as usize % SLOTS)
}
