//! Makes the built-in figures on threads of its own.

use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::JoinHandle;

use gentio_core::threads;
use gentio_figures::Look;
use gentio_figures::built_in::Figure;

use crate::device;

type Made = (Figure, Look);

fn make(figure: Figure) -> Made {
    (figure, if device::is_phone() { figure.small_look() } else { figure.look() })
}

pub struct Workshop {
    ordered: Vec<Figure>,
    sender: Sender<Made>,
    made: Option<Receiver<Made>>,
    threads: Vec<JoinHandle<()>>,
}

impl Default for Workshop {
    fn default() -> Self {
        let (sender, made) = channel();
        Self { ordered: Vec::new(), sender, made: Some(made), threads: Vec::new() }
    }
}

impl Workshop {
    /// Begins on those that it does not have in hand. Half the cores are left to the game.
    pub fn order(&mut self, figures: &[Figure]) {
        let new: Vec<_> = figures.iter().copied().filter(|it| !self.ordered.contains(it)).collect();
        if new.is_empty() {
            return;
        }
        let threads = threads::useful().div_ceil(2);
        for share in new.chunks(new.len().div_ceil(threads)).map(<[_]>::to_vec) {
            let (sender, theirs) = (self.sender.clone(), share.clone());
            let work = move || _ = theirs.into_iter().try_for_each(|figure| sender.send(make(figure)).ok());
            if let Some(thread) = threads::spawn("gentio figures", work) {
                self.threads.push(thread);
                self.ordered.extend(share);
            }
        }
    }

    /// One that is done or, with `waits`, will be.
    pub fn take(&mut self, wanted: &[Figure], waits: bool) -> Option<Made> {
        let made = match wanted.iter().find(|it| !self.ordered.contains(it)) {
            // The system has started no thread for it.
            Some(&figure) => make(figure),
            None if waits => self.made.as_ref()?.recv().ok()?,
            None => self.made.as_ref()?.try_recv().ok()?,
        };
        self.ordered.retain(|&it| it != made.0);
        Some(made)
    }
}

impl Drop for Workshop {
    /// The threads must not outlive the library's code. Each stops after the figure that it is at.
    fn drop(&mut self) {
        self.made = None;
        self.threads.drain(..).for_each(|thread| _ = thread.join());
    }
}
