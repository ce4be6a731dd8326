//! Figures as instances, followed through the numbers that the shader gets.

mod animation;
mod baking;
mod near;
mod sectors;
mod tiers;

use gentio_core::{Command, Level, Order, Patch, PeopleChange, Role, SceneChange, Traits, World};
use gentio_figures::{Look, Vertex};
use gentio_view::{
    ClipTable, Instance, Instancer, LookBatches, LookInfo, Moment, Playback, Playing, TriangleBudget,
    VisiblePerson, bits,
};
use glam::{Affine3A, Vec2, Vec3};

const FRAME: f32 = 1.0 / 60.0;

/// One sector, with one look and a budget.
struct Stage {
    instancer: Instancer,
    looks: [LookInfo; 1],
    budget: TriangleBudget,
}

impl Stage {
    fn fill(&mut self, people: &[VisiblePerson], time: f64, triangles: usize) {
        let squeeze = self.budget.fit(people.iter(), |look| &self.looks[look].costs, triangles);
        self.instancer.fill(people, &self.looks, Moment { time, lasts: FRAME, squeeze }, &());
    }

    fn batches(&self, look: usize) -> &LookBatches {
        &self.instancer.batches[look]
    }
}

fn instancer_of(look: &Look) -> Stage {
    Stage { instancer: Instancer::default(), looks: [LookInfo::of(look)], budget: TriangleBudget::default() }
}

/// Someone near the camera who faces +X.
fn person(id: i64, height: f32) -> VisiblePerson {
    VisiblePerson {
        id,
        heading: Vec2::X,
        height,
        pixels: 1000.0,
        is_in_view: true,
        casts_shadow: true,
        ..Default::default()
    }
}

/// Moves `person` on by a frame at their speed, and gives their instance.
fn step(instancer: &mut Stage, person: &mut VisiblePerson, frame: usize) -> Instance {
    person.position += Vec3::new(person.heading.x, 0.0, person.heading.y) * person.speed * FRAME;
    person.odometer.add(person.movement, person.speed * FRAME);
    draw(instancer, person, frame)
}

fn draw(instancer: &mut Stage, person: &VisiblePerson, frame: usize) -> Instance {
    instancer.fill(&[*person], frame as f64 * f64::from(FRAME), usize::MAX);
    instancer.batches(0).seen[0].instances[0]
}

/// Where the shader puts `vertices`, in metres.
fn placed<'a>(
    table: &ClipTable,
    instance: &Instance,
    vertices: impl IntoIterator<Item = &'a Vertex>,
) -> Vec<Vec3> {
    let pose: Vec<_> = (0..table.clips[0].frames[0].len())
        .map(|it| Playback::read(instance).bone(table, it as u16))
        .collect();
    let to_world =
        Affine3A::from_cols_array_2d(&[0, 1, 2, 3].map(|column| [0, 4, 8].map(|row| instance[row + column])));
    vertices.into_iter().map(|vertex| to_world.transform_point3(vertex.posed(&pose))).collect()
}

/// A crowd of one, who has got up to `speed` along +X, and their id.
fn walker(height: f32, speed: f32, run_speed: f32) -> (World, i64) {
    let corners = [(-10.0, -50.0), (-10.0, 50.0), (200.0, 0.0)].map(|(x, z)| Vec3::new(x, 0.0, z));
    let patches = vec![Patch { triangles: vec![corners], ..Patch::default() }.into()];
    let mut world = World::new(1);
    world
        .apply(SceneChange::Roles(vec![Role { name: "Walker".into(), run_speed, ..Role::default() }]))
        .unwrap();
    world.start(Level { patches, ..Level::default() }).unwrap();
    let traits = Traits { height: Some(height), preferred_speed: Some(speed), ..Traits::default() };
    let spawn = PeopleChange::Spawn { role: "Walker".into(), positions: vec![Vec3::ZERO], traits };
    let ids = world.apply(spawn).unwrap();
    world.apply(Command::Order(ids.clone(), Order::Send { target: 150.0 * Vec3::X, radius: 1.0 })).unwrap();
    (0..90).for_each(|_| world.tick(2.0 * FRAME));
    (world, ids[0])
}

/// The speed of whatever touches the ground, as a part of the speed of walking. There are two frames to a tick.
fn slide(look: &Look, height: f32, speed: f32, run_speed: f32) -> f32 {
    let (mut instancer, (mut world, id)) = (instancer_of(look), walker(height, speed, run_speed));
    let table = ClipTable::of(look);
    let shape = |frame: usize| {
        if frame.is_multiple_of(2) {
            world.tick(2.0 * FRAME);
        }
        let pose = world.snapshot().poses().of(id, [0.5, 1.0][frame % 2]).unwrap();
        assert!((pose.speed / speed - 1.0).abs() < 0.02, "they go at {} m/s, and not {speed}", pose.speed);
        let person =
            VisiblePerson { pixels: 1000.0, is_in_view: true, ..VisiblePerson::of(&pose, None, 0, &table) };
        placed(&table, &draw(&mut instancer, &person, frame), look.meshes[1].vertices())
    };
    let shapes: Vec<_> = (0..180).map(shape).collect();
    let touches = |point: &Vec3| point.y < 0.002 * height;
    let pairs = shapes.windows(2).flat_map(|pair| pair[0].iter().zip(&pair[1]));
    let moves: Vec<_> = pairs
        .filter(|(from, to)| touches(from) && touches(to))
        .map(|(from, to)| from.distance(*to))
        .collect();
    assert!(moves.len() > 100, "the feet reach the ground");
    moves.iter().sum::<f32>() / moves.len() as f32 / (speed * FRAME)
}
