//! Somewhere that people are going, and what is known of the way there.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::fields::Field;
use crate::nav::ground::Spot;
use crate::nav::size::{AlikeSizes, Size};

/// A handle to one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct DestinationId(pub(super) u32);

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Destination {
    pub spot: Spot,
    /// The people and places that hold its handle. At zero the handle is free.
    #[serde(skip)]
    pub users: u32,
    /// Those of its users who have arrived and stand round it.
    #[serde(skip)]
    pub settled: u32,
    /// Whether it is only for now, such as where a companion was. A hurried field then serves.
    pub is_detour: bool,
    pub is_queued: bool,
    /// Whether its last search was cut short by a change of the ground.
    pub was_interrupted: bool,
    /// Bodies share one unless some gap or ceiling on the way tells them apart.
    pub plans: SmallVec<[Plan; 1]>,
}

/// A field, and the bodies that it holds for.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Plan {
    /// That of its latest asker, and those that are like it.
    pub size: Size,
    pub sizes: AlikeSizes,
    pub field: Field,
    /// Metres to which a shared field has had to go. The next goes as far.
    pub reach: f32,
    /// If the field is only the first stage of a long way: the metres left at which the next is wanted.
    pub ends_at: f32,
    pub planned_at: f64,
    /// Whether a jam had a say in the field.
    pub met_jam: bool,
    /// Whether the field was made in a hurry, or on ground that has changed. It is made again when there is time.
    pub is_rough: bool,
    /// Where the furthest of those who wait for a field stands.
    pub asker: Option<Spot>,
}

impl Plan {
    pub const NONE: Self = Self {
        size: Size::POINT,
        sizes: AlikeSizes::ALL,
        field: Field::NONE,
        reach: 0.0,
        ends_at: 0.0,
        planned_at: f64::MIN,
        met_jam: false,
        is_rough: false,
        asker: None,
    };
}

impl Destination {
    pub fn new(spot: Spot, is_detour: bool) -> Self {
        Self {
            spot,
            users: 0,
            settled: 0,
            is_detour,
            is_queued: false,
            was_interrupted: false,
            plans: SmallVec::new(),
        }
    }

    #[inline]
    pub fn plan(&self, size: Size) -> &Plan {
        self.plans.iter().find(|plan| plan.sizes.contains(size)).unwrap_or(&Plan::NONE)
    }

    /// A new one holds for every size until its first search tells otherwise.
    pub fn plan_mut(&mut self, size: Size) -> &mut Plan {
        let index = self.plans.iter().position(|plan| plan.sizes.contains(size)).unwrap_or(self.plans.len());
        self.plans.extend((index == self.plans.len()).then_some(Plan { size, ..Plan::NONE }));
        &mut self.plans[index]
    }

    /// In place of the one for its size, and of any other that it makes needless.
    pub fn keep(&mut self, plan: Plan) {
        *self.plan_mut(plan.size) = plan;
        let mut is_first = true;
        self.plans.retain(|it| {
            !plan.sizes.contains(it.size) || it.size == plan.size && std::mem::take(&mut is_first)
        });
    }
}
