//! Lets the world tick on a thread of its own while Godot draws the frame. Whoever looks at it in
//! the meantime waits until it is done, so nothing else has to know.

use std::cell::OnceCell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::{Builder, JoinHandle};

use gentio_core::World;

type Job = (Box<World>, Box<dyn FnOnce(&mut World) + Send>);

struct Worker {
    jobs: Sender<Job>,
    done: Receiver<Box<World>>,
    thread: JoinHandle<()>,
}

pub struct WorldThread {
    /// Empty while the worker has the world.
    world: OnceCell<Box<World>>,
    worker: Option<Worker>,
}

impl WorldThread {
    pub fn new(world: World) -> Self {
        Self { world: Box::new(world).into(), worker: None }
    }

    /// Begins `work` and returns. If the system starts no thread, it is done here and now.
    pub fn begin(&mut self, work: impl FnOnce(&mut World) + Send + 'static) {
        self.get();
        self.worker = self.worker.take().or_else(Worker::start);
        match (&self.worker, self.world.take()) {
            (Some(worker), Some(world)) => {
                worker.jobs.send((world, Box::new(work))).expect("the worker is there")
            }
            (_, world) => {
                self.world = world.map(OnceCell::from).unwrap_or_default();
                work(self.get_mut());
            }
        }
    }

    pub fn get_mut(&mut self) -> &mut World {
        self.get();
        self.world.get_mut().expect("the world is here")
    }

    pub fn get(&self) -> &World {
        let returned = || self.worker.as_ref()?.done.recv().ok();
        self.world.get_or_init(|| returned().expect("the worker gives the world back"))
    }
}

impl Worker {
    fn start() -> Option<Self> {
        let ((jobs, inbox), (outbox, done)) = (channel::<Job>(), channel());
        let serve = move || {
            for (mut world, work) in inbox {
                // The panic has been printed, and the world must go back whatever became of it.
                let _ = catch_unwind(AssertUnwindSafe(|| work(&mut world)));
                let _ = outbox.send(world);
            }
        };
        Some(Self { jobs, done, thread: Builder::new().name("gentio".into()).spawn(serve).ok()? })
    }
}

impl Drop for WorldThread {
    /// The thread must not outlive the library's code.
    fn drop(&mut self) {
        if let Some(Worker { jobs, thread, .. }) = self.worker.take() {
            drop(jobs);
            let _ = thread.join();
        }
    }
}
