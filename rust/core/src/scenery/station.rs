//! A post that one person keeps.

use std::sync::Arc;

use glam::{Vec2, Vec3};

use crate::agents::{Role, unknown_role};
use crate::base::limits;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Station {
    /// Tells it from the others when they change.
    pub key: u64,
    /// Does the same from one run to the next.
    pub name: String,
    pub position: Vec3,
    /// The x and z of where its keeper looks.
    pub facing: Vec2,
    /// A role's name or tag. With none, any grown-up keeps it.
    pub role: String,
    /// What they play while they stand there.
    pub clip: Option<Arc<str>>,
    /// Points that they walk along, in place of standing: round and round if it ends where it begins, else to and fro.
    pub patrol: Vec<Vec3>,
}

impl Station {
    /// Metres from its points within which there must be ground.
    pub const REACH: f32 = 3.0;

    /// What is wrong with it, and how to fix it.
    pub fn problems(&self, roles: &[Role]) -> Vec<String> {
        Vec::from_iter((!self.role.is_empty()).then(|| unknown_role(roles, &self.role)).flatten())
    }

    /// None for one that is nowhere.
    pub(super) fn validated(mut self) -> Option<Self> {
        self.patrol.retain(|&at| limits::is_in_range(at));
        self.facing = self.facing.normalize_or(Vec2::NEG_Y);
        limits::is_in_range(self.position).then_some(self)
    }

    pub(super) fn shift(&mut self, by: Vec3) {
        self.patrol.iter_mut().chain([&mut self.position]).for_each(|at| *at += by);
    }

    /// The legs of one whole round.
    pub(crate) fn legs(&self) -> usize {
        if self.is_ring() { self.patrol.len() - 1 } else { (2 * self.patrol.len()).saturating_sub(2).max(1) }
    }

    /// Where a `leg` ends, and whether they stop there.
    pub(crate) fn end_of(&self, leg: usize) -> (Vec3, bool) {
        let (leg, last) = (leg % self.legs(), self.patrol.len().saturating_sub(1));
        let index = if leg > last { 2 * last - leg } else { leg };
        let is_turn = !self.is_ring() && (index == 0 || index == last);
        (self.patrol.get(index).copied().unwrap_or(self.position), is_turn)
    }

    fn is_ring(&self) -> bool {
        const CLOSED: f32 = 1.0;
        matches!(self.patrol[..], [first, _, .., last] if first.distance(last) < CLOSED)
    }
}
