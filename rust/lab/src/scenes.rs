//! Scenes of any size, for benchmarks and for the verification of the level of detail.

use gentio_core::{Id, Level, Patch, Place, Shape, Viewpoint};
use glam::{Mat4, Vec3, Vec4};
use rand::RngExt;

use crate::levels::{self, at};
use crate::{Calls, Reads, Run};

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Scene {
    /// Half a person a square metre, each bound for a point of their own.
    Square,
    /// Rooms in which 250 people press through a door of 1.6 m.
    Door,
    /// A grid of streets with a place at every other crossing, and people living their own lives.
    City,
    /// Half a person a square metre, who all march 100 m to the far end of an avenue.
    March,
}

/// A scene that is ready to run.
pub struct Staged {
    pub run: Run,
    pub level: Level,
    /// Everyone, and where they are sent. In the city that is only the nearest place.
    pub goals: Vec<(Id, Vec3)>,
    /// The places have the keys from 0 up to this.
    pub places: u64,
    /// A camera 5 m above the middle, which sees 300 m along x.
    pub camera: Viewpoint,
}

/// Metres.
const BLOCK: f32 = 24.0;
const STREET: f32 = 10.0;
pub const MARCH: f32 = 100.0;

impl Scene {
    pub fn stage(self, people: usize, seed: u64) -> Staged {
        match self {
            Self::Square => square(people, seed),
            Self::Door => doors(people, seed),
            Self::City => city(people, seed),
            Self::March => march(people, seed),
        }
    }
}

fn square(people: usize, seed: u64) -> Staged {
    let half = (people as f32 / 2.0).sqrt();
    let mut staged = Staged::new(levels::square(half + 1.0), seed, Vec3::ZERO);
    for id in staged.run.fill("adult", [-half; 2], [half; 2], people) {
        let [x, z] = [(); 2].map(|()| staged.run.random.random_range(-half..half));
        staged.send(&[id], at(x, z), 0.5);
    }
    staged
}

fn doors(people: usize, seed: u64) -> Staged {
    const PER_ROOM: usize = 250;
    let rooms = people.div_ceil(PER_ROOM);
    let columns = (rooms as f32 / 2.0).sqrt().ceil() as usize;
    let centre = |room: usize| at((room % columns) as f32 * 42.0, (room / columns) as f32 * 22.0);
    let one = levels::door(1.6).patches[0].triangles.clone();
    let triangles =
        (0..rooms).flat_map(|room| one.iter().map(move |it| it.map(|corner| corner + centre(room))));
    let level = levels::of([Patch { triangles: triangles.collect(), ..Patch::default() }]);
    let mut staged = Staged::new(level, seed, centre(rooms / 2));
    for room in 0..rooms {
        let (Vec3 { x, z, .. }, count) = (centre(room), PER_ROOM.min(people - room * PER_ROOM));
        let ids = staged.run.fill("young", [x - 8.5, z - 6.0], [x - 0.5, z + 6.0], count);
        staged.send(&ids, at(x + 15.0, z), 3.0);
    }
    staged
}

fn city(people: usize, seed: u64) -> Staged {
    const PER_BLOCK: f32 = 111.0;
    let blocks = ((people as f32 / PER_BLOCK).sqrt().round() as u32).max(2);
    let crossing = |index: u32| STREET / 2.0 + (BLOCK + STREET) * index as f32;
    let middle = crossing(blocks / 2);
    let mut staged = Staged::new(levels::streets(blocks, BLOCK, STREET), seed, at(middle, middle));
    let mut places = Vec::new();
    for (x, z) in (1..blocks).step_by(2).flat_map(|x| (1..blocks).step_by(2).map(move |z| (x, z))) {
        places.push(Place {
            key: places.len() as u64,
            position: at(crossing(x), crossing(z)),
            shape: Shape::Circle { radius: 5.0 },
            interests: vec![(["child", "young", "adult", "elderly"][places.len() % 4].into(), 1.0)],
            capacity: 400,
            ..Place::default()
        });
    }
    let world = &mut staged.run.world;
    world.set_places(places.clone()).expect("there are not too many");
    world.set_population(people).expect("there are not too many");
    let nearest = |id| {
        Some((
            id,
            places[world.snapshot().places().diagram().place_at(world.position(id)?)? as usize].position,
        ))
    };
    staged.goals = world.ids().into_iter().filter_map(nearest).collect();
    Staged { places: places.len() as u64, ..staged }
}

fn march(people: usize, seed: u64) -> Staged {
    let half = (people as f32 / 2.0).sqrt();
    let outline = levels::rectangle([-half - 2.0, -half - 4.0], [half + MARCH + 2.0, half + 4.0]);
    let mut staged = Staged::new(levels::room(&outline), seed, Vec3::ZERO);
    for id in staged.run.fill("adult", [-half; 2], [half; 2], people) {
        staged.send(&[id], staged.run.position(id) + at(MARCH, 0.0), 0.5);
    }
    staged
}

impl Staged {
    fn new(level: Level, seed: u64, middle: Vec3) -> Self {
        let camera = camera_along_x(middle + Vec3::Y * 5.0);
        Self { run: Run::new(level.clone(), seed), level, goals: Vec::new(), places: 0, camera }
    }

    fn send(&mut self, ids: &[Id], target: Vec3, radius: f32) {
        self.run.send(ids, target, radius);
        self.goals.extend(ids.iter().map(|&id| (id, target)));
    }
}

/// 75° high, on a picture of 1280 × 720, to 300 m.
pub fn camera_along_x(from: Vec3) -> Viewpoint {
    let (near, far, zoom) = (0.05, 300.0, 37.5_f32.to_radians().tan().recip());
    let depth = Vec4::new(0.0, 0.0, (near + far) / (near - far), -1.0);
    let shift = Vec4::Z * 2.0 * near * far / (near - far);
    let projection = Mat4::from_cols(Vec4::X * zoom * 9.0 / 16.0, Vec4::Y * zoom, depth, shift);
    Viewpoint::camera(Mat4::from_cols(Vec4::Z, Vec4::Y, Vec4::NEG_X, from.extend(1.0)), projection, 720.0)
}
