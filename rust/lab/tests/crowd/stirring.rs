//! A small level, and random calls and edits in it.

use gentio_core::{
    Adjustment, AlarmResponse, Blow, Command, Formation, GroupChange, Level, Order, Patch, PeopleChange,
    Place, Role, SceneChange, Setting, Traits,
};
use gentio_lab::cities;
use gentio_lab::levels::{self, at};
use gentio_lab::{Calls, Reads, Run};
use glam::Vec3;
use rand::RngExt;
use rand::seq::IndexedRandom;

/// A row of chunks of 30 m. A link leads from the first to a ledge, and beside it is a yard on another layer.
pub fn chunks(present: [bool; 4]) -> Level {
    let chunk = |index: usize| {
        let west = 30.0 * index as f32;
        levels::floor(&levels::rectangle([west, 0.0], [west + 30.0, 20.0]), &[], 0.0)
    };
    let ledge = levels::floor(&levels::rectangle([0.0, 24.0], [10.0, 30.0]), &[], 0.0);
    let yard = Patch { layers: 2, ..levels::floor(&levels::rectangle([0.0, -8.0], [10.0, 0.0]), &[], 0.0) };
    let link = levels::link(at(5.0, 19.5), at(5.0, 24.5));
    let patches = (0..4)
        .filter(|&index| present[index])
        .map(chunk)
        .chain([ledge, yard].into_iter().filter(|_| present[0]));
    Level { links: vec![link], ..levels::of(patches) }
}

fn place(key: u64, x: f32) -> Place {
    Place {
        key,
        name: format!("Place{key}"),
        position: at(x, 10.0),
        interests: vec![("male".into(), 1.0), ("female".into(), 1.0)],
        activity: [0, 1, 2, 3, 4, 6].map(|it| gentio_core::Activity::ALL[it])[key as usize % 6],
        tags: vec![["home", "office"][key as usize % 2].into()],
        satisfies: vec![("hunger".into(), 1.0)],
        capacity: 8,
        stay: [5.0, 30.0],
        ..Place::default()
    }
}

/// What the game has made of the level.
#[derive(Clone)]
pub struct Scene {
    chunks: [bool; 4],
    pub places: Vec<Place>,
    roles: Vec<Role>,
}

impl Scene {
    pub fn new() -> Self {
        let places = (1..=5).map(|key| place(key, key as f32 * 20.0)).collect();
        Self { chunks: [true; 4], places, roles: Role::defaults() }
    }

    pub fn start(&self, seed: u64) -> Run {
        let mut run = Run::new(chunks([true; 4]), seed);
        run.world.set_level(chunks(self.chunks));
        run.world.catch_up_ground();
        run.world.set_roles(self.roles.clone());
        run.world.set_places(self.places.clone()).unwrap();
        run
    }

    /// One call or edit, at random.
    pub fn stir(&mut self, Run { world, random, .. }: &mut Run) -> Command {
        let ids: Vec<_> = world.ids().sample(random, 6).copied().collect();
        let (first, point) = (
            ids.first().copied().unwrap_or_default(),
            at(random.random_range(0.0..120.0), random.random_range(0.0..30.0)),
        );
        let (role, index) = (random.random_range(0..4), random.random_range(0..self.places.len()));
        match random.random_range(0..32) {
            29 => Setting::Hour(Some(f64::from(point.x))).into(),
            30 => {
                self.roles[role].routine =
                    if point.x < 90.0 { cities::clerk().routine } else { Default::default() };
                self.roles[role].routine.needs.extend((point.z < 10.0).then(|| ("hunger".into(), 20.0)));
                SceneChange::Roles(self.roles.clone()).into()
            }
            31 => Setting::DayLength(60.0 + point.x).into(),
            0 => PeopleChange::Spawn {
                role: "male".into(),
                positions: vec![point; 3],
                traits: Traits::default(),
            }
            .into(),
            1 => PeopleChange::Despawn(ids.into_iter().take(2).collect()).into(),
            2 => Command::Order(ids, Order::Send { target: point, radius: 1.0 }),
            3 => Command::Order(ids, Order::Visit(self.places[index].key)),
            4 => Command::Order(ids, Order::Hold),
            5 => Command::Order(world.ids(), Order::Release),
            6 => GroupChange::Form(ids, *Formation::ALL.choose(random).unwrap()).into(),
            7 => Command::Order(ids, Order::Follow { key: 7, position: point }),
            8 => PeopleChange::Teleport { id: first, position: point }.into(),
            9 => PeopleChange::Population { count: random.random_range(40..90), spared: ids }.into(),
            10 => Command::RaiseAlarm { position: point, radius: 6.0, spread: 20.0 },
            11 => Command::ClearAlarm(random.random_range(1..4)),
            12 => {
                self.places[index] = place(self.places[index].key + 5 * random.random_range(0..2), point.x);
                SceneChange::Places(self.places.clone()).into()
            }
            13 => {
                self.roles[role].key += 8;
                self.roles[role].name.push('I');
                self.roles[role].layers ^= 2;
                SceneChange::Roles(self.roles.clone()).into()
            }
            14 => Command::Order(vec![first], Order::TakeOver),
            15 => {
                let group = world.person(first).and_then(|it| it.group).unwrap_or_default();
                let members = world.snapshot().people().group_members(group);
                Command::Order(
                    members.into_iter().filter(|_| random.random_bool(0.8)).collect(),
                    Order::Send { target: point, radius: 1.0 },
                )
            }
            16 => {
                GroupChange::Disband(world.person(first).and_then(|it| it.group).unwrap_or_default()).into()
            }
            17 => Command::Order(
                ids.clone(),
                Order::SendEach(ids.iter().map(|&id| point + Vec3::X * (id % 9) as f32).collect()),
            ),
            18 => Blow::Kill(ids.into_iter().take(2).collect()).into(),
            19 => Blow::Revive(world.ids()).into(),
            20 => Blow::KnockDown { ids, impulse: point * 9.0 - 200.0, seconds: 3.0 }.into(),
            21 => Blow::Explode { position: point, radius: 12.0, impulse: 700.0 }.into(),
            22 => Command::Order(ids, Order::Hunt { prey: "female".into(), reach: 1.0 }),
            23 => Command::Order(ids, Order::Chase { key: 7, position: point, reach: 1.0 }),
            24 => PeopleChange::SetRole(ids, ["child", "elderly"][role % 2].into()).into(),
            25 => Command::Adjust(ids, Adjustment::Once { clip: "attack".into(), seconds: 0.7 }),
            26 => {
                self.roles[role].alarm_response = *AlarmResponse::ALL.choose(random).unwrap();
                SceneChange::Roles(self.roles.clone()).into()
            }
            _ => {
                self.chunks = if random.random_bool(0.1) {
                    [false; 4]
                } else {
                    [(); 4].map(|()| random.random_bool(0.8))
                };
                SceneChange::Level(chunks(self.chunks)).into()
            }
        }
    }
}
