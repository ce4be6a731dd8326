//! The rest of a route.

use super::{DestinationId, Progress, Routes, TARGET};
use crate::nav::ground::{Ground, Spot};

impl Routes {
    /// The corners that are still to be passed, and last the destination, as far as the field knows them.
    pub fn ahead(
        &self,
        ground: &Ground,
        id: DestinationId,
        progress: Progress,
    ) -> impl Iterator<Item = Spot> {
        let next = move |&corner: &u32| {
            let step = self.step(ground, id, progress, corner)?;
            Some(if step.next == corner { TARGET } else { step.next })
        };
        let corners = std::iter::successors(progress.corner(), next).take(ground.ids() + 1);
        corners.map(move |corner| self.corner_spot(ground, id, corner))
    }
}
