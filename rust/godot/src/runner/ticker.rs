//! Runs ticks and keeps count of what they cost. It holds nothing of Godot's, so it can go to another thread.

use std::fs::File;
use std::io::{self, BufWriter};
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Instant;

use gentio_core::{Recording, Setting, World};

use crate::locks::lock;

type Tape = Recording<BufWriter<File>>;

/// The weight of the latest tick in the running cost.
const SMOOTHING: f32 = 0.1;

#[derive(Clone, Default)]
pub struct Ticker {
    /// The bits of the running cost.
    cost: Arc<AtomicU32>,
    /// The recording, or why it broke off.
    tape: Arc<Mutex<Option<io::Result<Tape>>>>,
}

impl Ticker {
    /// `budget` is the milliseconds that the tick may take, or 0.
    pub fn tick(&self, world: &mut World, seconds: f32, budget: f32) {
        let began = Instant::now();
        world.tick(seconds);
        let (latest, cost) = (began.elapsed().as_secs_f32() * 1000.0, self.cost());
        let cost = if cost == 0.0 { latest } else { cost + (latest - cost) * SMOOTHING };
        self.cost.store(cost.to_bits(), Ordering::Relaxed);
        let _ = world.apply(Setting::Load((budget > 0.0).then(|| latest / budget)));
        if let Some(tape) = &mut *lock(&self.tape)
            && let Ok(Err(error)) = tape.as_mut().map(|recording| recording.note(world.snapshot()))
        {
            *tape = Err(error);
        }
    }

    /// Replaces the recording, and says how the last one ended. Having the world shows that no tick is running.
    pub fn record(&self, _: &World, recording: Option<Tape>) -> io::Result<()> {
        let former = std::mem::replace(&mut *lock(&self.tape), recording.map(Ok));
        former.map_or(Ok(()), |former| former?.finish())
    }

    /// Milliseconds that the recent ticks took, on average.
    pub fn cost(&self) -> f32 {
        f32::from_bits(self.cost.load(Ordering::Relaxed))
    }
}
