//! Lets the world tick on a thread of its own while Godot draws the frame. Whoever looks at it in
//! the meantime waits until it is done, so nothing else has to know.

use std::cell::OnceCell;
use std::ops::{Deref, DerefMut};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::{Builder, JoinHandle};

use gentio_core::World;

type Job = (Box<World>, Box<dyn FnOnce(&mut World) + Send>);

struct Helper {
    jobs: Sender<Job>,
    done: Receiver<Box<World>>,
    thread: JoinHandle<()>,
}

pub struct Backstage {
    /// Empty while the helper has the world.
    home: OnceCell<Box<World>>,
    helper: Option<Helper>,
}

impl Backstage {
    pub fn new(world: World) -> Self {
        Self { home: Box::new(world).into(), helper: None }
    }

    /// Begins `work` and returns. If the system starts no thread, it is done here and now.
    pub fn begin(&mut self, work: impl FnOnce(&mut World) + Send + 'static) {
        self.wait();
        self.helper = self.helper.take().or_else(Helper::start);
        match (&self.helper, self.home.take()) {
            (Some(helper), Some(world)) => {
                helper.jobs.send((world, Box::new(work))).expect("the helper is there")
            }
            (_, world) => {
                self.home = world.map(OnceCell::from).unwrap_or_default();
                work(self);
            }
        }
    }

    fn wait(&self) -> &World {
        let returned = || self.helper.as_ref()?.done.recv().ok();
        self.home.get_or_init(|| returned().expect("the helper gives the world back"))
    }
}

impl Helper {
    fn start() -> Option<Self> {
        let ((jobs, inbox), (outbox, done)) = (channel::<Job>(), channel());
        let serve = move || {
            for (mut world, work) in inbox {
                // The panic has been printed, and the world must go home whatever became of it.
                let _ = catch_unwind(AssertUnwindSafe(|| work(&mut world)));
                let _ = outbox.send(world);
            }
        };
        Some(Self { jobs, done, thread: Builder::new().name("gentio".into()).spawn(serve).ok()? })
    }
}

impl Deref for Backstage {
    type Target = World;

    fn deref(&self) -> &World {
        self.wait()
    }
}

impl DerefMut for Backstage {
    fn deref_mut(&mut self) -> &mut World {
        self.wait();
        self.home.get_mut().expect("the world is home")
    }
}

impl Drop for Backstage {
    /// The thread must not outlive the library's code.
    fn drop(&mut self) {
        if let Some(Helper { jobs, thread, .. }) = self.helper.take() {
            drop(jobs);
            let _ = thread.join();
        }
    }
}
