//! Replicas at the end of poor lines: how closely they follow, on how many bytes, and what that costs their server.

use std::time::Instant;

use gentio_core::{Command, Detail, Id, Interest, Level, Publisher, Setting, Subscriber, Viewpoint};
use glam::{Vec3, Vec3Swizzles};
use rand::RngExt;

use crate::scenes::{Scene, Staged};
use crate::{Calls, Reads, Run, TICK};

/// Ticks from one round of updates to the next.
pub const ROUND: u32 = 3;

#[derive(Clone, Copy)]
pub struct Quality {
    /// The share of the packets that is lost each way, and the least and the most seconds that the others take.
    pub loss: f32,
    pub delay: [f32; 2],
}

impl Quality {
    pub const PERFECT: Self = Self { loss: 0.0, delay: [0.0; 2] };
    pub const POOR: Self = Self { loss: 0.2, delay: [0.1; 2] };
    /// Its packets overtake each other.
    pub const WRETCHED: Self = Self { loss: 0.3, delay: [0.1, 0.3] };
}

/// A client, and both ways between it and a server.
pub struct Line {
    pub client: Run,
    pub subscriber: Subscriber,
    pub interest: Interest,
    pub quality: Quality,
    /// That the server has sent.
    pub bytes: usize,
    /// Each with the client's time at which it arrives.
    updates: Vec<(f32, Vec<u8>)>,
    numbers: Vec<(f32, i64)>,
    ticks: u32,
}

impl Line {
    pub fn new(level: Level, position: Vec3, radius: f32, quality: Quality) -> Self {
        let mut client = Run::new(level, 99);
        client.world.apply(Setting::Replica(true)).expect("it is never refused");
        let interest = Interest { peer: 2, position, radius, bytes: 1 << 16, bytes_each: 1200 };
        let (subscriber, updates, numbers) = Default::default();
        Self { client, subscriber, interest, quality, bytes: 0, updates, numbers, ticks: 0 }
    }

    /// Runs both crowds.
    pub fn advance(&mut self, server: &mut Run, publisher: &mut Publisher, seconds: f32) {
        for _ in 0..(seconds / TICK).round() as u32 {
            if self.ticks.is_multiple_of(ROUND) {
                let updates =
                    publisher.updates(server.world.snapshot(), &[self.interest]).expect("it is in range");
                for update in updates.into_iter().flatten() {
                    self.bytes += update.len();
                    let arrival = self.arrival();
                    self.updates.extend(arrival.map(|it| (it, update)));
                }
            }
            self.deliver(publisher);
            self.ticks += 1;
            server.advance(TICK);
            self.client.advance(TICK);
        }
    }

    /// Those whom the server has within `share` of the radius.
    pub fn near(&self, server: &Run, share: f32) -> Vec<Id> {
        let is_near = |at: Vec3| at.xz().distance(self.interest.position.xz()) < share * self.interest.radius;
        let mut ids: Vec<_> =
            server.world.poses(1.0).filter(|it| is_near(it.position)).map(|it| it.id).collect();
        ids.sort_unstable();
        ids
    }

    /// The metres by which the client is off for each who is well within the radius, and infinity if it lacks them.
    pub fn errors(&self, server: &Run) -> Vec<f32> {
        let error =
            |id| self.client.world.position(id).map_or(f32::INFINITY, |at| at.distance(server.position(id)));
        self.near(server, 0.9).into_iter().map(error).collect()
    }

    fn deliver(&mut self, publisher: &mut Publisher) {
        let now = self.client.time() + TICK / 2.0;
        self.updates.sort_by(|a, b| a.0.total_cmp(&b.0));
        for (_, bytes) in self.updates.extract_if(.., |it| it.0 <= now).collect::<Vec<_>>() {
            let (number, update) = self.subscriber.receive(&bytes).expect("it is whole");
            update.into_iter().for_each(|it| _ = self.client.world.apply(Command::Update(it.into())));
            let arrival = self.arrival();
            self.numbers.extend(arrival.map(|it| (it, number)));
        }
        self.numbers
            .extract_if(.., |it| it.0 <= now)
            .for_each(|it| publisher.acknowledge(self.interest.peer, it.1));
    }

    fn arrival(&mut self) -> Option<f32> {
        let (Quality { loss, delay: [least, most] }, random) = (self.quality, &mut self.client.random);
        let delay = (random.random::<f32>() >= loss).then(|| random.random_range(least..=most));
        delay.map(|it| self.client.time() + it)
    }
}

pub struct Figures {
    pub people: usize,
    /// Metres: the median, and the 95th percentile.
    pub errors: [f32; 2],
    /// For a person and second.
    pub bytes: f32,
}

/// Over so many `seconds` from the moment at which the client joins, which looks 40 m round the camera.
pub fn measure(Staged { mut run, level, camera, .. }: Staged, quality: Quality, seconds: u16) -> Figures {
    let (mut line, mut publisher) = (Line::new(level, camera.position, 40.0, quality), Publisher::default());
    let (mut errors, mut people) = (Vec::new(), 0);
    for second in 0..seconds {
        line.advance(&mut run, &mut publisher, 1.0);
        errors.extend(line.errors(&run).into_iter().filter(|_| second > 1));
        people += line.near(&run, 1.0).len();
    }
    errors.sort_by(f32::total_cmp);
    let errors = [0.5, 0.95].map(|share| errors[(share * errors.len() as f32) as usize]);
    Figures { people: people / usize::from(seconds), errors, bytes: line.bytes as f32 / people as f32 }
}

pub fn print() {
    println!(
        "| Scene | Line | People | Median error, m | 95%, m | Bytes a person and second |\n|---|---|---|---|---|---|"
    );
    for (scene, people) in [(Scene::City, 2000), (Scene::Square, 2000), (Scene::Door, 250)] {
        for (name, quality) in
            [("perfect", Quality::PERFECT), ("poor", Quality::POOR), ("wretched", Quality::WRETCHED)]
        {
            let Figures { people, errors: [median, most], bytes } =
                measure(scene.stage(people, 1), quality, 30);
            println!("| {scene:?} | {name} | {people} | {median:.2} | {most:.2} | {bytes:.1} |");
        }
    }
    println!(
        "\n| Threads | Radius, m | People for each of 32 clients | Tick, ms | Round, ms |\n|---|---|---|---|---|"
    );
    for (threads, radius) in [(1, 60.0), (0, 60.0), (0, 100.0)] {
        let (people, [tick, round]) = time_rounds(threads, radius);
        println!("| {threads} | {radius} | {people} | {tick:.2} | {round:.2} |");
    }
}

/// In a city of 100,000. Also the median milliseconds of a tick and of a round.
fn time_rounds(threads: usize, radius: f32) -> (usize, [f64; 2]) {
    let Staged { mut run, camera, .. } = Scene::City.stage(100_000, 1);
    let mut anywhere = || {
        camera.position * Vec3::new(run.random.random_range(0.2..1.8), 0.0, run.random.random_range(0.2..1.8))
    };
    let interests: Vec<_> = (0..32)
        .map(|peer| Interest { peer, position: anywhere(), radius, bytes: 3200, bytes_each: 1200 })
        .collect();
    run.world.set_threads(threads);
    run.world.set_detail(Detail::REDUCED);
    run.world.set_viewpoints(&Vec::from_iter(interests.iter().map(|it| Viewpoint::mark(it.position))));
    let (mut publisher, mut times) = (Publisher::default(), [Vec::new(), Vec::new()]);
    let mut subscribers: Vec<_> = interests.iter().map(|_| Subscriber::default()).collect();
    let mut numbers: Vec<(i64, i64)> = Vec::new();
    for _ in 0..150 {
        let began = Instant::now();
        run.advance(ROUND as f32 * TICK);
        let ticked = Instant::now();
        numbers.drain(..).for_each(|(peer, number)| publisher.acknowledge(peer, number));
        let updates = publisher.updates(run.world.snapshot(), &interests).expect("they are in range");
        times[1].push(ticked.elapsed().as_secs_f64() * 1e3);
        times[0].push((ticked - began).as_secs_f64() * 1e3 / f64::from(ROUND));
        for ((peer, subscriber), updates) in (0..).zip(&mut subscribers).zip(updates) {
            let arrived = updates.into_iter().filter(|_| run.random.random::<f32>() >= Quality::POOR.loss);
            numbers.extend(arrived.map(|it| (peer, subscriber.receive(&it).expect("it is whole").0)));
        }
        run.events.clear();
    }
    let near = |it: &Interest| {
        run.world.poses(1.0).filter(|pose| pose.position.distance(it.position) < radius).count()
    };
    let median = |mut all: Vec<f64>| {
        all[50..].sort_by(f64::total_cmp);
        all[100]
    };
    (interests.iter().map(near).sum::<usize>() / interests.len(), times.map(median))
}
