//! A town in which everything keeps changing at random, and the checks that it must pass all the same.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use anyhow::{Result, ensure};
use gentio_core::{
    Activity, Crossing, Detail, Event, Formation, Id, Obstacle, Passage, Place, Preset, Seat, Source,
};
use glam::{Vec2, Vec3, Vec3Swizzles};
use rand::RngExt;
use rand::seq::IndexedRandom;

use crate::cities;
use crate::levels::{self, at};
use crate::rides::{self, Train};
use crate::scenes::camera_along_x;
use crate::{Calls, Reads, Run, TICK};
use gentio_core::{LinkKind, OpenWorld, Role, SceneChange, Setting};

/// Metres.
const BLOCK: f32 = 20.0;
const STREET: f32 = 10.0;
const PEOPLE_PER_BLOCK: f32 = 100.0;
/// Seconds between changes, and that an alarm stands.
pub const SPELL: f32 = 10.0;
const ALARM: u32 = 3;
/// Someone who is on their way, and has got no further than these metres in so many spells, is stuck.
const STUCK: f32 = 1.0;
const STUCK_AFTER: u32 = 18;
/// Of every so many spells, these are in an open world, whose camera goes along a street at so many metres a second.
const CYCLE: u32 = 90;
pub const OPEN: Range<u32> = 40..70;
const DRIVING: f32 = 3.0;
/// Where the camera is in the others.
const LOOKOUT: Vec3 = Vec3::splat(5.0);
const ON_THE_WAY: [&str; 4] = ["wandering", "approaching", "entering", "sent"];

pub struct Churn {
    pub run: Run,
    people: usize,
    blocks: u32,
    spells: u32,
    places: Vec<Place>,
    /// Each with its velocity.
    obstacles: Vec<(Obstacle, Vec2)>,
    alarm: Option<(i64, u32)>,
    ordered: Vec<Id>,
    /// It goes along the north side.
    train: Train,
    /// Those whom the events say are there.
    present: HashSet<Id>,
    /// Where each of those who are on their way last got to, and in which spell.
    progress: HashMap<Id, (Vec3, u32)>,
    pub visits: usize,
}

impl Churn {
    pub fn new(people: usize, seed: u64) -> Self {
        let blocks = ((people as f32 / PEOPLE_PER_BLOCK).sqrt().round() as u32).max(2);
        let (link, conveyor) = rides::conveyor(
            1,
            LinkKind::ALL[seed as usize % LinkKind::ALL.len()],
            [at(20.0, 9.5), at(20.0, 30.5)],
        );
        let mut run = Run::new(
            gentio_core::Level { links: vec![link], ..levels::streets(blocks, BLOCK, STREET) },
            seed,
        );
        run.world.apply(SceneChange::Conveyors(vec![conveyor])).expect("it is one");
        let mut clerk = cities::clerk();
        clerk.routine.needs.push(("hunger".into(), 900.0));
        run.world.set_roles([Role::defaults(), vec![clerk]].concat());
        run.world.set_detail(Detail::REDUCED);
        run.world.set_viewpoints(&[camera_along_x(LOOKOUT)]);
        run.world.apply(Setting::DayLength(3600.0)).expect("it is in range");
        let (places, obstacles, alarm, ordered, present, progress) = Default::default();
        let mut churn = Self {
            run,
            people,
            blocks,
            spells: 0,
            places,
            obstacles,
            alarm,
            ordered,
            present,
            progress,
            visits: 0,
            train: Train::default(),
        };
        churn.places = (0..u64::from(blocks * blocks / 2 + 4)).map(|key| churn.new_place(key)).collect();
        churn.obstacles = (1..=u64::from(blocks)).map(|key| churn.new_obstacle(key)).collect();
        churn.run.world.set_places(churn.places.clone()).expect("there are few");
        churn.run.world.set_population(people).expect("there are few");
        churn
    }

    /// Changes something, and lets a spell pass.
    pub fn go_on(&mut self) {
        self.change();
        self.pass();
    }

    /// Ends the alarm and the orders, and lets a spell pass with no change.
    pub fn calm_down(&mut self) {
        self.alarm.take().into_iter().for_each(|it| self.run.world.clear_alarm(it.0));
        self.release();
        self.pass();
    }

    fn pass(&mut self) {
        let (side, is_open) = (self.side(), OPEN.contains(&(self.spells % CYCLE)));
        let radius = if is_open { 0.5 * side } else { 0.0 };
        self.run
            .world
            .apply(Setting::OpenWorld(OpenWorld { radius, sight: 0.6 * radius }))
            .expect("it is in range");
        for _ in 0..(SPELL / TICK).round() as u32 {
            for (obstacle, velocity) in &mut self.obstacles {
                let step = (obstacle.position.xz() + *velocity * TICK).rem_euclid(Vec2::splat(side))
                    - obstacle.position.xz();
                obstacle.position += at(step.x, step.y);
                obstacle.outline.iter_mut().for_each(|corner| *corner += step);
            }
            self.run.world.set_obstacles(&self.obstacles.iter().map(|it| it.0.clone()).collect::<Vec<_>>());
            let driven = at(((DRIVING * self.run.time()) % (2.0 * side) - side).abs(), BLOCK + 1.5 * STREET);
            self.run.world.set_viewpoints(&[camera_along_x(if is_open {
                driven.with_y(LOOKOUT.y)
            } else {
                LOOKOUT
            })]);
            self.train.shuttle(&mut self.run, [at(8.0, -3.05), at(side - 8.0, -3.05)]);
            self.run.advance(TICK);
        }
        self.spells += 1;
    }

    /// Fails if anyone is lost or stuck, or a place is over its capacity.
    pub fn check(&mut self) -> Result<()> {
        for event in self.run.events.drain(..) {
            match event {
                Event::Spawned(id) => ensure!(self.present.insert(id), "{id} came twice"),
                Event::Removed(id) => ensure!(self.present.remove(&id), "{id} left twice"),
                Event::Entered(..) => self.visits += 1,
                _ => {}
            }
        }
        let (world, mut progress) = (&self.run.world, HashMap::new());
        ensure!(
            self.present.len() == world.count(),
            "{} people are unaccounted for",
            self.present.len().abs_diff(world.count())
        );
        for &id in &self.present {
            let Some(person) = world.person(id) else { anyhow::bail!("{id} is lost") };
            let inside = person.position.xz().rem_euclid(Vec2::splat(BLOCK + STREET)).min_element() - STREET;
            ensure!(
                (inside < 0.5 && person.position.y.abs() < 1.0) || self.is_by_a_way(person.position),
                "{id} is off the street, at {}",
                person.position
            );
            if ON_THE_WAY.contains(&person.state) {
                let known =
                    self.progress.get(&id).copied().filter(|it| it.0.distance(person.position) < STUCK);
                let (from, since) = known.unwrap_or((person.position, self.spells));
                ensure!(
                    self.spells - since < STUCK_AFTER,
                    "{id} is stuck at {from}, {}, in group {:?}: {:?}, bound for {:?}",
                    person.state,
                    person.group,
                    world.snapshot().people().why_standing(id),
                    self.places
                        .iter()
                        .find(|it| Some(it.key) == world.snapshot().people().goal(id))
                        .map(|it| (it.activity, it.position, it.capacity, world.visitors(it.key).len()))
                );
                progress.insert(id, (from, since));
            }
        }
        self.progress = progress;
        for place in self.places.iter().filter(|place| place.capacity > 0 && place.activity != Activity::Exit)
        {
            ensure!(
                world.visitors(place.key).len() <= place.capacity as usize,
                "the place {} is overfull",
                place.key
            );
        }
        Ok(())
    }

    fn change(&mut self) {
        if let Some((alarm, _)) = self.alarm.take_if(|alarm| self.spells >= alarm.1) {
            self.run.world.clear_alarm(alarm);
        }
        let (point, odds) = (self.anywhere(), self.run.random.random::<f32>());
        let outcome = match self.run.random.random_range(0..10) {
            7 if odds < 0.2 => self.run.world.apply(Setting::Hour(Some(f64::from(odds) * 120.0))),
            0 => {
                let index = self.run.random.random_range(0..self.places.len());
                self.places[index] = self.new_place(u64::from(self.spells) + 1000);
                self.run.world.set_places(self.places.clone())
            }
            1 => {
                let index = self.run.random.random_range(0..self.obstacles.len());
                self.obstacles[index] = self.new_obstacle(u64::from(self.spells) + 1000);
                Ok(Vec::new())
            }
            2 if self.alarm.is_none() && odds < 0.3 => self
                .run
                .world
                .raise_alarm(point, 6.0)
                .inspect(|alarm| self.alarm = Some((alarm[0], self.spells + ALARM))),
            3 => self.give_orders(point, odds),
            4 => {
                let corner = (point / (BLOCK + STREET)).floor() * (BLOCK + STREET) + at(15.0, 0.0);
                let [a, b, c, d] =
                    [at(0.0, 0.0), at(4.0, 0.0), at(4.0, STREET), at(0.0, STREET)].map(|it| corner + it);
                self.run.world.set_crossings(vec![Crossing {
                    passage: Passage::Area(vec![[a, b, c], [a, c, d]]),
                    is_open: odds < 0.5,
                }]);
                Ok(Vec::new())
            }
            6 => self
                .run
                .world
                .explode(point, 8.0, 500.0)
                .inspect(|ids| self.run.world.kill(&ids[..ids.len().min(3)])),
            5 => {
                self.run.world.set_sources(&[Source {
                    position: point,
                    rate: odds,
                    most_people: self.people,
                    ..Source::default()
                }]);
                Ok(Vec::new())
            }
            _ => {
                let spawned = self.run.world.count() - self.run.world.snapshot().people().residents();
                self.run.world.set_population(
                    ((self.people as f32 * (0.95 + 0.1 * odds)) as usize).saturating_sub(spawned),
                )
            }
        };
        outcome.expect("the change is in range");
    }

    fn release(&mut self) {
        let world = &mut self.run.world;
        self.ordered
            .first()
            .and_then(|&id| world.person(id)?.group)
            .into_iter()
            .for_each(|group| world.disband_group(group));
        world.release(&std::mem::take(&mut self.ordered));
    }

    /// Sets the last who had orders free, and gives some others theirs.
    fn give_orders(&mut self, point: Vec3, odds: f32) -> Result<Vec<i64>, gentio_core::Refusal> {
        self.release();
        let (target, Run { world, random, .. }) = (self.anywhere(), &mut self.run);
        self.ordered =
            world.snapshot().nearby().nearest(point, 30, f32::INFINITY, &gentio_core::Selection::ALL)?;
        world.push(&self.ordered, Vec3::X * 100.0)?;
        match (odds * 6.0) as u8 {
            _ if self.ordered.is_empty() => Ok(Vec::new()),
            0 => world.visit(&self.ordered, self.places.choose(random).map_or(0, |place| place.key)),
            1 => world.follow(&self.ordered, 1, target),
            2 => world.chase(&self.ordered, 1, target, 1.0),
            3 => world.hunt(&self.ordered, "elderly", 1.0),
            _ => {
                world
                    .form_group(&self.ordered, *Formation::ALL.choose(random).unwrap_or(&Formation::Loose))?;
                world.send(&self.ordered, target, 1.0)
            }
        }
    }

    /// Whether `point` is on the train's track or over the link, which are no street.
    fn is_by_a_way(&self, point: Vec3) -> bool {
        let is_on_track = (-3.1..0.0).contains(&point.z) && (0.0..self.side()).contains(&point.x);
        is_on_track || ((point.x - 20.0).abs() < 1.5 && (9.0..31.0).contains(&point.z))
    }

    fn side(&self) -> f32 {
        self.blocks as f32 * (BLOCK + STREET) + STREET
    }

    /// In the middle of a street that runs along x.
    fn anywhere(&mut self) -> Vec3 {
        let (side, random) = (self.side(), &mut self.run.random);
        at(
            random.random_range(STREET..side - STREET),
            random.random_range(0..=self.blocks) as f32 * (BLOCK + STREET) + STREET / 2.0,
        )
    }

    fn new_place(&mut self, key: u64) -> Place {
        let (position, random) = (self.anywhere(), &mut self.run.random);
        let preset = Preset::ALL[random.random_range(0..Preset::ALL.len())].place();
        let activity = Activity::ALL[random.random_range(0..Activity::ALL.len())];
        let seat = |x: i8| Seat { position: position + at(f32::from(x), 3.0), facing: Vec2::NEG_Y };
        Place {
            key,
            name: format!("Place{key}"),
            position,
            activity,
            interests: if activity == Activity::Exit {
                vec![("young".into(), 0.02)]
            } else {
                preset.interests.clone()
            },
            capacity: [0, 10, 40][random.random_range(0..3)],
            stay: if activity == Activity::Queue { [2.0, 6.0] } else { preset.stay },
            seats: (-3..=3).map(seat).collect(),
            tags: vec![["home", "office", "shop"][key as usize % 3].into()],
            ..preset
        }
    }

    /// A car, parked or not, someone on foot, or something round that stands.
    fn new_obstacle(&mut self, key: u64) -> (Obstacle, Vec2) {
        let (position, kind) = (self.anywhere() - at(0.0, 3.0), self.run.random.random_range(0..3));
        let corners =
            levels::rectangle([-2.0, -0.9], [2.0, 0.9]).into_iter().map(|it| position.xz() + Vec2::from(it));
        let outline = if kind == 2 { Vec::new() } else { corners.collect() };

        let (radius, pace) = [(0.4, 1.5), (0.4, 0.0), (1.5, 0.0)][key as usize % 3];
        (Obstacle { key, position, radius, outline, ..Obstacle::default() }, Vec2::X * [0.0, 3.0, pace][kind])
    }
}
