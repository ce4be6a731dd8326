//! Properties that hold on any level: here, yards strewn with turned boxes and thin walls.

use gentio_core::Level;
use gentio_lab::levels::{self, Corner, at};
use gentio_lab::{Calls, Reads, Run, TICK};
use geo::{BooleanOps, Contains, Intersects, Line, MultiPolygon, Point, Polygon};
use glam::{Vec2, Vec3Swizzles};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::{length, set_out, track};

/// Metres from the middle of the yard to its fence.
const HALF: f32 = 20.0;

#[derive(Clone, Copy, Debug)]
struct Block {
    centre: Vec2,
    half: Vec2,
    angle: f32,
}

impl Block {
    /// Its outline, `growth` metres further out.
    fn corners(self, growth: f32) -> Vec<Corner> {
        let half = self.half + growth;
        let corners = levels::rectangle((-half).into(), half.into()).into_iter();
        corners.map(|it| (self.centre + Vec2::from_angle(self.angle).rotate(it.into())).into()).collect()
    }

    fn shape(self, growth: f32) -> Polygon<f32> {
        levels::polygon(&self.corners(growth), &[])
    }
}

/// Blocks that keep `gap` metres from each other, and 2 m from the fence.
fn blocks(gap: f32) -> impl Strategy<Value = Vec<Block>> {
    let block = (-13.0..13.0_f32, -13.0..13.0_f32, 0.03..2.0_f32, 0.2..4.5_f32, 0.0..3.2_f32);
    prop::collection::vec(block, 5..60).prop_map(move |drawn| {
        let mut kept: Vec<Block> = Vec::new();
        for (x, z, width, depth, angle) in drawn {
            let block = Block { centre: Vec2::new(x, z), half: Vec2::new(width, depth), angle };
            if !kept.iter().any(|other| other.shape(gap).intersects(&block.shape(0.0))) {
                kept.push(block);
            }
        }
        kept
    })
}

fn fence() -> Vec<Corner> {
    levels::rectangle([-HALF; 2], [HALF; 2])
}

fn yard(blocks: &[Block]) -> Level {
    let holes: Vec<_> = blocks.iter().map(|block| block.corners(0.0)).collect();
    levels::of([levels::floor(&fence(), &holes, 0.0)])
}

fn config(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 50,
        ..ProptestConfig::default()
    }
}

proptest! {
    #![proptest_config(config(12))]

    #[test]
    fn nobody_leaves_the_ground_or_crosses_a_wall(blocks in blocks(0.05), seed: u64) {
        let mut run = Run::new(yard(&blocks), seed);
        // Wanderers, runners, and a heap that pushes itself apart against the walls.
        run.world.set_population(60).unwrap();
        let runners = run.fill("young", [-19.0; 2], [-10.0; 2], 60);
        run.send(&runners, at(18.0, 18.0), 1.0);
        run.world.set_pace(&runners, 3.0).unwrap();
        let [x, z] = blocks[0].corners(0.02)[0];
        run.fill("adult", [x, z], [x + 0.01, z + 0.01], 40);

        let solid = MultiPolygon::new(blocks.iter().map(|block| block.shape(-0.002)).collect());
        let ground = levels::polygon(&levels::rectangle([-HALF - 0.002; 2], [HALF + 0.002; 2]), &[]);
        let ground = ground.difference(&solid);
        let ids = run.world.ids();
        for _ in 0..450 {
            let before: Vec<_> = ids.iter().map(|&id| run.position(id).xz().to_array()).collect();
            run.advance(TICK);
            for (&id, before) in ids.iter().zip(before) {
                let now = run.position(id);
                prop_assert!(now.y == 0.0 && ground.contains(&Point::new(now.x, now.z)), "{now} is off the ground");
                prop_assert!(!solid.intersects(&Line::new(before, [now.x, now.z])), "{before:?} to {now}");
            }
        }
    }
}

proptest! {
    #![proptest_config(config(150))]

    #[test]
    fn a_lone_route_is_within_5_percent_of_the_shortest(
        blocks in blocks(0.9),
        from_z in -18.0..18.0_f32,
        to_z in -18.0..18.0_f32,
    ) {
        let (from, to) = (at(-19.0, from_z), at(19.0, to_z));
        let mut run = Run::new(yard(&blocks), 1);
        let id = set_out(&mut run, from, to);
        let walked = length(&track(&mut run, id, 120.0)) + run.position(id).distance(to);

        let mut mesh = polyanya::Triangulation::from_outer_edges(&fence().into_iter().map(Into::into).collect::<Vec<_>>());
        mesh.add_obstacles(blocks.iter().map(|block| block.corners(0.0).into_iter().map(Into::into)));
        mesh.set_agent_radius(run.world.person(id).unwrap().body.width() / 2.0);
        let [from, to] = [from, to].map(|point| polyanya::Coords::on_mesh([point.x, point.z].into()));
        let shortest = mesh.as_navmesh().path(from, to).unwrap().length;
        prop_assert!((0.99..1.05).contains(&(walked / shortest)), "{walked} m against {shortest} m");
    }
}
