//! Figures as instances, followed through the numbers that the shader gets.

mod animation;
mod baking;
mod tiers;

use gentio_figures::{Look, Vertex};
use gentio_view::{Instance, Instancer, VisiblePerson};
use glam::{Affine3A, Vec2, Vec3};

const FRAME: f32 = 1.0 / 60.0;

fn instancer_of(look: &Look) -> Instancer {
    let mut instancer = Instancer::default();
    instancer.set_look(0, look);
    instancer
}

/// Someone near the camera who faces +X.
fn person(id: i64, height: f32) -> VisiblePerson {
    VisiblePerson {
        id,
        look: 0,
        position: Vec3::ZERO,
        heading: Vec2::X,
        height,
        speed: 0.0,
        physique: Default::default(),
        tint: 0,
        demeanour: Default::default(),
        pixels: 1000.0,
        is_in_view: true,
        casts_shadow: true,
    }
}

/// Moves `person` on by a frame at their speed, and gives their instance.
fn step(instancer: &mut Instancer, person: &mut VisiblePerson, frame: usize) -> Instance {
    person.position += Vec3::new(person.heading.x, 0.0, person.heading.y) * person.speed * FRAME;
    instancer.fill(&[*person], frame as f64 * f64::from(FRAME), usize::MAX);
    instancer.batches(0).seen[0].instances[0]
}

/// Where the shader puts `vertices`, in metres.
fn placed<'a>(look: &Look, instance: &Instance, vertices: impl IntoIterator<Item = &'a Vertex>) -> Vec<Vec3> {
    let [.., first, second, clips, fade] = *instance;
    let [from, to] = [(clips as usize % 32, first), (clips as usize / 32, second)]
        .map(|(clip, phase)| look.clips[clip].pose(phase));
    let [arced, other] = [fade.max(0.0), 1.0].map(|share| {
        from.iter().zip(&to).map(|(from, to)| from.blend(to, share).transform()).collect::<Vec<_>>()
    });
    let to_world =
        Affine3A::from_cols_array_2d(&[0, 1, 2, 3].map(|column| [0, 4, 8].map(|row| instance[row + column])));
    vertices
        .into_iter()
        .map(|vertex| {
            to_world.transform_point3(vertex.posed(&arced).lerp(vertex.posed(&other), (-fade).max(0.0)))
        })
        .collect()
}

/// The speed of whatever touches the ground, as a part of the speed of walking.
fn slide(look: &Look, height: f32, speed: f32) -> f32 {
    let (mut instancer, mut person) = (instancer_of(look), VisiblePerson { speed, ..person(1, height) });
    let shapes: Vec<_> = (0..180)
        .map(|frame| placed(look, &step(&mut instancer, &mut person, frame), look.meshes[1].vertices()))
        .collect();
    let touches = |point: &Vec3| point.y < 0.002 * height;
    let pairs = shapes.windows(2).flat_map(|pair| pair[0].iter().zip(&pair[1]));
    let moves: Vec<_> = pairs
        .filter(|(from, to)| touches(from) && touches(to))
        .map(|(from, to)| from.distance(*to))
        .collect();
    assert!(moves.len() > 100, "the feet reach the ground");
    moves.iter().sum::<f32>() / moves.len() as f32 / (speed * FRAME)
}
