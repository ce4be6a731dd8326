//! Tells level floors, slopes and steps apart, and smooths steps into slopes.

use std::mem;

use glam::Vec2;

use crate::field::{Field, Floor, SMALLEST_STEP};

/// Metres of rise for each column up to which a floor is level.
const LEVEL_RISE: f32 = 1e-4;
/// A tread that lies wholly within so many columns of the floors at its steps belongs to a flight.
const TREAD_REACH: u8 = 2;
/// Fewer floors than this amid steps are a tread.
const SMALLEST_LANDING: usize = 24;
/// Fewer level floors than this beside a slope are part of it.
const SMALLEST_TERRACE: usize = 48;
const SMOOTHING_ROUNDS: usize = 5;
/// Metres by which smoothing may move a floor, and by which the mesh may miss the smoothed floor.
const MOST_SMOOTHING: f32 = 0.1;
const HEIGHT_ERROR: f32 = 0.085;
/// A step higher than this many metres adds the rest to both.
const USUAL_STEP: f32 = 0.19;

/// Where areas meet, the first of these sets the height.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Relief {
    Level,
    Sloped,
    Stepped,
}

/// For each floor.
pub struct Shape {
    pub relief: Vec<Relief>,
    /// The height that the mesh should have.
    pub heights: Vec<f32>,
    /// The highest step between it and a neighbour, or zero.
    steps: Vec<f32>,
}

impl Shape {
    pub fn new(field: &Field) -> Self {
        let is_level = |floor: &Floor| floor.gradient.abs().max_element() <= LEVEL_RISE;
        let mut shape = Self {
            relief: field
                .floors
                .iter()
                .map(|it| if is_level(it) { Relief::Level } else { Relief::Sloped })
                .collect(),
            heights: field.floors.iter().map(|floor| floor.height).collect(),
            steps: steps(field),
        };
        shape.mark_steps(field);
        shape.level_bevels(field);
        shape.merge_specks(field);
        shape.smooth(field);
        shape
    }

    /// Metres by which the mesh may miss a floor's height.
    pub fn tolerance(&self, floor: usize) -> f32 {
        HEIGHT_ERROR + self.excess(floor)
    }

    /// Metres for each column by which the mesh should rise at a floor.
    pub fn gradient(&self, field: &Field, floor: usize) -> Vec2 {
        let own = &field.floors[floor];
        let along = |way: usize| {
            let ends = [own.link(way), own.link(way + 2)];
            let [ahead, behind] = ends.map(|end| self.heights[end.unwrap_or(floor)]);
            (ahead - behind) / ends.iter().flatten().count().max(1) as f32
        };
        match self.relief[floor] {
            Relief::Level => Vec2::ZERO,
            Relief::Sloped => own.gradient,
            Relief::Stepped => Vec2::new(along(0), along(1)),
        }
    }

    fn excess(&self, floor: usize) -> f32 {
        (self.steps[floor] - USUAL_STEP).max(0.0)
    }

    /// Spreads out from the steps, and then gives back what is the rim of a wider floor.
    fn mark_steps(&mut self, field: &Field) {
        let mut is_near: Vec<_> = self.steps.iter().map(|&step| step > 0.0).collect();
        let mut near: Vec<_> = field.live().filter(|&floor| is_near[floor]).collect();
        let mut done = 0;
        for _ in 0..TREAD_REACH {
            for index in mem::replace(&mut done, near.len())..near.len() {
                let round = field.floors[near[index]].neighbours();
                near.extend(round.filter(|&next| !mem::replace(&mut is_near[next], true)));
            }
        }
        // Twice as far back, to reach into corners.
        for _ in 0..2 * TREAD_REACH {
            let is_rim = |floor: usize| {
                self.steps[floor] == 0.0 && field.floors[floor].neighbours().any(|next| !is_near[next])
            };
            let rim: Vec<_> = near.extract_if(.., |&mut floor| is_rim(floor)).collect();
            rim.into_iter().for_each(|floor| is_near[floor] = false);
        }
        near.into_iter().for_each(|floor| self.relief[floor] = Relief::Stepped);
    }

    /// A slope up to two columns wide between level floors is none.
    fn level_bevels(&mut self, field: &Field) {
        let touches_level =
            |floor: usize| field.floors[floor].neighbours().any(|it| self.relief[it] == Relief::Level);
        let is_core = |floor: usize| self.relief[floor] == Relief::Sloped && !touches_level(floor);
        let is_bevel = |&floor: &usize| {
            self.relief[floor] == Relief::Sloped
                && !is_core(floor)
                && !field.floors[floor].neighbours().any(is_core)
        };
        let bevels: Vec<_> = field.live().filter(is_bevel).collect();
        bevels.into_iter().for_each(|floor| self.relief[floor] = Relief::Level);
    }

    fn merge_specks(&mut self, field: &Field) {
        if self.relief.iter().all(|&relief| relief == self.relief[0]) {
            return;
        }
        let (mut is_seen, mut group) = (vec![false; field.floors.len()], Vec::new());
        for seed in field.live() {
            let own = self.relief[seed];
            if is_seen[seed] || own == Relief::Stepped {
                continue;
            }
            field.flood(seed, &mut group, |it| {
                self.relief[it] == own && !mem::replace(&mut is_seen[it], true)
            });
            let touches = |relief: Relief| {
                group
                    .iter()
                    .flat_map(|&floor| field.floors[floor].neighbours())
                    .any(|it| self.relief[it] == relief)
            };
            let merged = match group.len() {
                ..SMALLEST_TERRACE if own == Relief::Level && touches(Relief::Sloped) => Relief::Sloped,
                ..SMALLEST_LANDING if touches(Relief::Stepped) => Relief::Stepped,
                _ => continue,
            };
            group.iter().for_each(|&floor| self.relief[floor] = merged);
        }
    }

    fn smooth(&mut self, field: &Field) {
        let stepped: Vec<_> = field.live().filter(|&floor| self.relief[floor] == Relief::Stepped).collect();
        for _ in 0..SMOOTHING_ROUNDS {
            let smoothed = |&floor: &usize| {
                let (own, reach) = (self.heights[floor], MOST_SMOOTHING + self.excess(floor));
                let pull: f32 = field.floors[floor].neighbours().map(|next| self.heights[next] - own).sum();
                let real = field.floors[floor].height;
                (own + pull / 5.0).clamp(real - reach, real + reach)
            };
            let heights: Vec<_> = stepped.iter().map(smoothed).collect();
            stepped.iter().zip(heights).for_each(|(&floor, height)| self.heights[floor] = height);
        }
    }
}

fn steps(field: &Field) -> Vec<f32> {
    let mut steps = vec![0.0_f32; field.floors.len()];
    for (from, own) in field.floors.iter().enumerate() {
        for way in [0, 1] {
            let Some(to) = own.link(way) else { continue };
            let step = own.step_to(&field.floors[to], way);
            if step > SMALLEST_STEP {
                (steps[from], steps[to]) = (steps[from].max(step), steps[to].max(step));
            }
        }
    }
    steps
}
