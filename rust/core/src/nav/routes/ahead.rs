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
        let field = self.destinations[id.0 as usize].field;
        let next =
            move |&corner: &u32| Some(self.fields.step(field, corner).filter(|_| corner != TARGET)?.next);
        let corners = std::iter::successors(progress.corner(), next).take(ground.nodes.count() + 1);
        corners.map(move |corner| self.corner_spot(ground, id, corner))
    }
}
