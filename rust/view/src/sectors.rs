//! Splits the plan into sectors, each of which has buffers of its own. The engine can then cull them and give each its
//! own lamps, and far ones are filled less often. Every sector costs draw calls, so one is split only where it holds
//! too many people or lamps.

use std::collections::BTreeMap;

use gentio_core::{Rect, Search, Viewpoint};
use glam::{Vec2, Vec3Swizzles};

use crate::instancer::Instancer;
use crate::person::VisiblePerson;
use crate::settings::Lamp;

/// A sector is split with more people than the first, and two are joined with fewer than the second.
const PEOPLE: [usize; 2] = [12_000, 4_000];
/// The same for lamps of one kind. Mobile and Compatibility light a mesh with eight.
const LAMPS: [usize; 2] = [8, 5];
/// Metres under which a sector is not split.
const NARROWEST: f32 = 4.0;
/// The box of a batch reaches no further from someone's feet than so many heights and seconds of their walk.
const HEIGHTS: f32 = 1.4;
const SECONDS: f32 = 0.5;
/// Lamps split none of so many sectors, nor one whose people are smaller than so many pixels a metre.
const MOST_FOR_LAMPS: usize = 64;
const LIT: f32 = 3.0;

/// The halves of the sector `n` are `2n` and `2n + 1`.
pub type SectorId = u64;
pub const WHOLE: SectorId = 1;

pub struct Sector {
    pub area: Rect,
    pub instancer: Instancer,
    /// Those who may have a mesh.
    pub(crate) near: Vec<VisiblePerson>,
    /// As of the last filling. None if there has been none that allows for a camera's turning.
    pub(crate) cameras: Option<Vec<Viewpoint>>,
    census: Census,
}

#[derive(Clone, Copy)]
struct Census {
    people: usize,
    bounds: Rect,
    /// Metres beyond that within which a lamp counts.
    reach: f32,
    /// The most that a metre covers.
    pixels: f32,
}

impl Census {
    fn of(people: &[VisiblePerson]) -> Self {
        let bounds = Rect::around(people.iter().map(|it| it.position.xz()));
        let (reach, pixels) = people.iter().fold((0.0_f32, 0.0_f32), |(reach, pixels), it| {
            (reach.max(HEIGHTS * it.height + SECONDS * it.speed), pixels.max(it.pixels))
        });
        Self { people: people.len(), bounds, reach, pixels }
    }

    fn and(self, other: Self) -> Self {
        Self {
            people: self.people + other.people,
            bounds: self.bounds.union(other.bounds),
            reach: self.reach.max(other.reach),
            pixels: self.pixels.max(other.pixels),
        }
    }

    /// Of the kind that has most.
    fn lamps(self, all: &[Lamp]) -> usize {
        let reaches = |lamp: &&Lamp| {
            self.people > 0 && self.bounds.grown(lamp.range + self.reach).holds(lamp.position.xz())
        };
        let spots = all.iter().filter(reaches).filter(|it| it.is_spot).count();
        spots.max(all.iter().filter(reaches).count() - spots)
    }
}

impl Sector {
    fn new(area: Rect) -> Self {
        Self {
            area,
            instancer: Instancer::default(),
            near: Vec::new(),
            cameras: None,
            census: Census::of(&[]),
        }
    }

    /// Whether `at` is its own, and none of its neighbours'.
    pub(crate) fn holds(&self, at: Vec2) -> bool {
        at.cmpge(self.area.min).all() && at.cmplt(self.area.max).all()
    }
}

pub struct Sectors(pub BTreeMap<SectorId, Sector>);

impl Default for Sectors {
    fn default() -> Self {
        Self([(WHOLE, Sector::new(Search::ANYWHERE))].into())
    }
}

impl Sectors {
    /// Joins those that hold little.
    pub(crate) fn join(&mut self, lamps: &[Lamp]) {
        let holds_little = |(&id, low): (&SectorId, &Sector)| {
            let high = self.0.get(&(id + 1)).filter(|_| id.is_multiple_of(2))?;
            let both = low.census.and(high.census);
            let has_few_lamps = both.pixels < LIT / 2.0 || both.lamps(lamps) <= LAMPS[1];
            (both.people < PEOPLE[1] && has_few_lamps).then(|| (id, low.area.union(high.area), both))
        };
        for (id, area, census) in self.0.iter().filter_map(holds_little).collect::<Vec<_>>() {
            self.0.retain(|&it, _| it / 2 != id / 2);
            self.0.insert(id / 2, Sector { census, ..Sector::new(area) });
        }
    }

    /// Hands `people` to the sector `id` or, if that would hold too much, to its parts. Each that gets some or none
    /// is added to `filled`.
    pub(crate) fn share_out(
        &mut self,
        id: SectorId,
        people: Vec<VisiblePerson>,
        lamps: &[Lamp],
        filled: &mut Vec<(SectorId, Vec<VisiblePerson>)>,
    ) {
        let census = Census::of(&people);
        let has_many_lamps =
            || self.0.len() < MOST_FOR_LAMPS && census.pixels > LIT && census.lamps(lamps) > LAMPS[0];
        let (area, has_too_much) = (self.0[&id].area, census.people > PEOPLE[0] || has_many_lamps());
        let within = census.bounds.intersection(area);
        if !has_too_much || within.size().max_element() < NARROWEST || id.leading_zeros() == 0 {
            self.0.entry(id).and_modify(|it| it.census = census);
            return filled.push((id, people));
        }
        let axis = usize::from(within.size().y > within.size().x);
        let (middle, mut halves) = (within.centre()[axis], [area; 2]);
        (halves[0].max[axis], halves[1].min[axis]) = (middle, middle);
        let (low, high) = people.into_iter().partition(|it| it.position.xz()[axis] < middle);
        self.0.remove(&id);
        self.0.extend([2 * id, 2 * id + 1].into_iter().zip(halves.map(Sector::new)));
        self.share_out(2 * id, low, lamps, filled);
        self.share_out(2 * id + 1, high, lamps, filled);
    }
}
