//! Lets the world tick on a thread of its own while Godot draws the frame. Commands are queued in the meantime,
//! and whoever needs to read the world waits until it is back and has taken them.

use std::cell::{OnceCell, RefCell};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::JoinHandle;
use std::time::Duration;

use gentio_core::{Command, World, threads};

type Job = (Box<World>, Box<dyn FnOnce(&mut World) + Send>);

struct Worker {
    jobs: Sender<Job>,
    done: Receiver<Box<World>>,
    thread: JoinHandle<()>,
}

pub struct WorldThread {
    /// Empty while the worker has the world.
    world: OnceCell<Box<World>>,
    /// Those given while it has, the oldest first.
    queue: RefCell<Vec<Command>>,
    worker: Option<Worker>,
}

impl WorldThread {
    pub fn new(world: World) -> Self {
        Self { world: Box::new(world).into(), queue: RefCell::default(), worker: None }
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
        self.world.get_or_init(|| self.drain_queue(returned().expect("the worker gives the world back")))
    }

    /// Whether it is here, or comes back within `patience`.
    pub fn is_here(&self, patience: Duration) -> bool {
        let returned = || self.worker.as_ref()?.done.recv_timeout(patience).ok();
        self.world.get().is_some()
            || returned().map(|world| self.world.get_or_init(|| self.drain_queue(world))).is_some()
    }

    /// Never waits. `command` has passed its check, and needs no answer.
    pub fn enqueue(&mut self, command: Command) {
        self.is_here(Duration::ZERO);
        match self.world.get_mut() {
            Some(world) => _ = world.apply(command),
            None => self.queue.get_mut().push(command),
        }
    }

    fn drain_queue(&self, mut world: Box<World>) -> Box<World> {
        for command in self.queue.borrow_mut().drain(..) {
            survive(|| _ = world.apply(command));
        }
        world
    }
}

/// A panic has been printed, and the world must get back whatever became of it.
fn survive(work: impl FnOnce()) {
    let _ = catch_unwind(AssertUnwindSafe(work));
}

impl Worker {
    fn start() -> Option<Self> {
        let ((jobs, inbox), (outbox, done)) = (channel::<Job>(), channel());
        let serve = move || {
            for (mut world, work) in inbox {
                survive(|| work(&mut world));
                let _ = outbox.send(world);
            }
        };
        Some(Self { jobs, done, thread: threads::spawn("gentio", serve)? })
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
