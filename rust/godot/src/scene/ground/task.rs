//! Long work that no frame waits for. It has a thread of its own or, where there are none, a slice of each frame.

use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::sync::{Mutex, MutexGuard};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use gentio_core::threads;

use crate::locks::lock;

/// A frame begins no further step after this long.
const SLICE: Duration = Duration::from_millis(6);

/// It is not waited for when it is dropped.
pub enum Task<T> {
    Apart(Receiver<T>),
    Here(Box<dyn FnMut() -> Option<T>>),
}

impl<T: Send + 'static> Task<T> {
    /// Has `step` called until it gives the outcome.
    pub fn begin(name: &str, step: impl FnMut() -> Option<T> + Send + 'static) -> Result<Self, String> {
        if !threads::are_allowed() {
            return Ok(Self::Here(Box::new(step)));
        }
        let (sender, outcome) = channel();
        let work = move || _ = std::iter::repeat_with(step).flatten().next().map(|it| sender.send(it));
        let thread =
            threads::spawn(name, work).ok_or("no thread starts for its ground. Close some programs")?;
        let mut running = running();
        running.extract_if(.., |thread| thread.is_finished()).for_each(|thread| _ = thread.join());
        running.push(thread);
        Ok(Self::Apart(outcome))
    }

    /// The outcome, once, if it comes within `patience`.
    pub fn wait(&mut self, patience: Duration) -> Option<Result<T, String>> {
        match self {
            Self::Apart(outcome) => match outcome.recv_timeout(patience) {
                Err(RecvTimeoutError::Timeout) => None,
                outcome => Some(outcome.map_err(|_| "its ground could not be built. See the Output".into())),
            },
            Self::Here(step) => {
                let began = Instant::now();
                loop {
                    let outcome = step();
                    if outcome.is_some() || began.elapsed() > patience.max(SLICE) {
                        break outcome.map(Ok);
                    }
                }
            }
        }
    }
}

/// No thread must outlive the library's code.
pub fn wait_for_tasks() {
    running().drain(..).for_each(|thread| _ = thread.join());
}

fn running() -> MutexGuard<'static, Vec<JoinHandle<()>>> {
    static THREADS: Mutex<Vec<JoinHandle<()>>> = Mutex::new(Vec::new());
    lock(&THREADS)
}
