//! The buffers of a crowd, which any thread can fill.

use std::sync::{Arc, Mutex, MutexGuard};

use gentio_core::Snapshot;
use gentio_view::{Cubes, Humanoids, Request, Settings};

use crate::locks::lock;

#[derive(Default)]
pub struct Buffers {
    pub cubes: Cubes,
    pub humanoids: Humanoids,
    /// Whether they have been filled since they were last uploaded.
    pub are_new: bool,
}

/// The game's thread looks only while the simulation's is not busy, so neither waits for the lock.
#[derive(Clone, Default)]
pub struct SharedBuffers(Arc<Mutex<Buffers>>);

impl SharedBuffers {
    pub fn lock(&self) -> MutexGuard<'_, Buffers> {
        lock(&self.0)
    }
}

/// One filling that is yet to be done.
pub struct Filling {
    pub(super) buffers: SharedBuffers,
    pub(super) is_of_cubes: bool,
    pub(super) request: Request,
    pub(super) settings: Settings,
}

impl Filling {
    pub fn run(self, snapshot: Snapshot) {
        let (buffers, request) = (&mut *self.buffers.lock(), self.request);
        match self.is_of_cubes {
            true => buffers.cubes.fill(snapshot, request.blend, request.has_margins, &self.settings),
            false => buffers.humanoids.fill(snapshot, request, &self.settings),
        }
        buffers.are_new = true;
    }
}
