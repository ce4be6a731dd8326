//! Makes a character's look on a thread of its own.

use std::sync::Arc;
use std::thread::JoinHandle;

use gentio_core::threads;
use gentio_figures::store::{self, Unreadable};
use gentio_figures::{Look, Variety};

use super::Textures;

/// With what is amiss in its palettes and parts.
type Outcome = Result<(Look, Vec<String>), Unreadable>;

pub struct Making {
    pub textures: Textures,
    order: Arc<(Vec<u8>, Variety, Vec<String>)>,
    /// None if the system has started none.
    thread: Option<JoinHandle<Outcome>>,
}

fn make((bytes, variety, problems): &(Vec<u8>, Variety, Vec<String>)) -> Outcome {
    let (character, mut variety) = (store::read(bytes)?, variety.clone());
    let problems = [problems.clone(), variety.keep_to(&character.pieces)].concat();
    Ok((variety.look(character), problems))
}

impl Making {
    pub(super) fn begin(
        bytes: Vec<u8>,
        textures: Textures,
        (variety, problems): (Variety, Vec<String>),
    ) -> Self {
        let order = Arc::new((bytes, variety, problems));
        let theirs = order.clone();
        Self { textures, order, thread: threads::spawn("gentio character", move || make(&theirs)) }
    }

    pub fn is_done(&self) -> bool {
        self.thread.as_ref().is_none_or(JoinHandle::is_finished)
    }

    /// Waits for it.
    pub fn finish(&mut self) -> Outcome {
        self.thread
            .take()
            .map_or_else(|| make(&self.order), |it| it.join().unwrap_or(Err(Unreadable::Damaged)))
    }
}

impl Drop for Making {
    /// The thread must not outlive the library's code.
    fn drop(&mut self) {
        self.thread.take().into_iter().for_each(|it| _ = it.join());
    }
}
