//! The oracle against answers that are worked out by hand.

use gentio_oracle::{
    Body, Level, Link, Mesh, Obstacle, Oracle, Prism, Referee, Solids, Terrain, Verdict, Walk, generate,
    rectangle,
};
use glam::{Vec2, Vec3, vec3};

/// It surely passes 0.6 m and keeps 0.32 m from walls. It surely does not pass 0.35 m.
const ADULT: Body = Body { height: 1.8, width: 0.5 };
const CHILD: Body = Body { height: 1.1, width: 0.3 };
const GIANT: Body = Body { height: 4.0, width: 1.4 };
const WEST: Vec3 = vec3(-6.0, 0.0, 0.0);
const EAST: Vec3 = vec3(6.0, 0.0, 0.0);

fn block(a: [f32; 2], b: [f32; 2], bottom: f32, top: f32) -> Prism {
    Prism::new(rectangle(a, b), bottom, top)
}

/// A floor of 20 m with these on it.
fn yard(prisms: impl IntoIterator<Item = Prism>) -> Level {
    let floor = block([-10.0, -10.0], [10.0, 10.0], -1.0, 0.0);
    Level { prisms: prisms.into_iter().chain([floor]).collect(), ..Level::default() }
}

fn door(width: f32, height: f32) -> Level {
    let jambs = [-1.0, 1.0].map(|side| block([-0.1, side * width / 2.0], [0.1, side * 10.0], 0.0, 6.0));
    yard(jambs.into_iter().chain([block([-0.1, -5.0], [0.1, 5.0], height, 6.0)]))
}

/// The eastern part of the yard is so much higher.
fn terrace(height: f32, way_up: impl IntoIterator<Item = Prism>) -> Level {
    yard(way_up.into_iter().chain([block([2.0, -10.0], [10.0, 10.0], 0.0, height)]))
}

fn judge(level: &Level, body: Body, from: Vec3, to: Vec3) -> Walk {
    Oracle::new(&Solids::of(level), &level.links).judge(body, from, to).expect("the body stands at both ends")
}

#[track_caller]
fn assert_cost(walk: Walk, expected: f32) {
    let cost = walk.route.expect("there is a way").cost;
    assert!((cost / expected - 1.0).abs() < 0.01, "{cost} is not {expected}");
}

#[test]
fn open_ground_is_crossed_straight_at_any_angle() {
    for z in [0.0, 1.3, 2.9, 6.0, 8.5] {
        assert_cost(judge(&yard([]), ADULT, WEST, EAST.with_z(z)), z.hypot(12.0));
    }
}

#[test]
fn a_round_obstacle_is_passed_on_two_tangents_and_an_arc() {
    let obstacle = Obstacle { position: Vec3::ZERO, radius: 3.0, outline: Vec::new(), height: 2.0 };
    let level = Level { obstacles: vec![obstacle], ..yard([]) };
    let radius = 3.32_f32;
    let expected = 2.0 * ((36.0 - radius * radius).sqrt() + radius * (radius / 6.0).asin());
    assert_cost(judge(&level, ADULT, WEST, EAST), expected);
}

#[test]
fn a_door_admits_by_width_and_height() {
    for (width, height, body, verdict) in [
        (0.75, 2.0, ADULT, Verdict::Way),
        (0.5, 2.0, ADULT, Verdict::Unsure),
        (0.2, 2.0, ADULT, Verdict::NoWay),
        (1.0, 1.8, ADULT, Verdict::Unsure),
        (1.0, 1.6, ADULT, Verdict::NoWay),
        (0.6, 1.3, CHILD, Verdict::Way),
        (0.9, 5.0, GIANT, Verdict::NoWay),
        (1.7, 4.2, GIANT, Verdict::Way),
    ] {
        assert_eq!(judge(&door(width, height), body, WEST, EAST).verdict, verdict, "{width} by {height}");
    }
}

#[test]
fn a_wall_thinner_than_the_lattice_is_a_wall_but_a_goal_just_behind_it_is_unsure() {
    let level = yard([block([-0.02, -10.0], [0.02, 10.0], 0.0, 2.0)]);
    assert_eq!(judge(&level, CHILD, WEST, EAST).verdict, Verdict::NoWay);
    assert_eq!(judge(&level, CHILD, WEST, Vec3::X).verdict, Verdict::Unsure);
}

#[test]
fn a_step_is_climbed_by_its_height() {
    for (height, verdict) in [(0.3, Verdict::Way), (0.4, Verdict::Unsure), (0.55, Verdict::NoWay)] {
        assert_eq!(judge(&terrace(height, []), ADULT, WEST, EAST.with_y(height)).verdict, verdict);
    }
}

#[test]
fn a_ramp_counts_by_its_steepness() {
    let walk = |run: f32| {
        let ramp = block([2.0 - run, -1.0], [2.0, 1.0], 0.0, 0.0).sloped(Vec2::X * 2.0 / run);
        judge(&terrace(2.0, [ramp]), ADULT, WEST, EAST.with_y(2.0))
    };
    assert_cost(walk(6.0), 6.0 + 40.0_f32.sqrt());
    assert_cost(walk(3.0), 9.0 + 2.2 * 13.0_f32.sqrt());
    assert_eq!([2.0, 1.0].map(|run| walk(run).verdict), [Verdict::Unsure, Verdict::NoWay]);
}

#[test]
fn stairs_count_more_and_do_not_stop_a_giant() {
    let step = |index: u8| {
        let x = -1.0 + 0.3 * f32::from(index);
        block([x, -10.0], [x + 0.3, 10.0], 0.0, 0.18 * f32::from(index + 1)).tread(0.6)
    };
    let level = terrace(1.98, (0..10).map(step));
    assert_cost(judge(&level, GIANT, WEST, EAST.with_y(1.98)), 9.0 + 2.2 * 3.0_f32.hypot(1.8));
}

#[test]
fn a_one_way_link_joins_two_storeys_one_way() {
    let link = Link { ends: [vec3(3.0, 4.0, 0.0), Vec3::ZERO], is_two_way: false };
    let level = Level { links: vec![link], ..yard([block([2.0, -3.0], [9.0, 3.0], 3.8, 4.0)]) };
    assert_cost(judge(&level, ADULT, EAST.with_y(4.0), EAST), 3.0 + 5.0 + 6.0);
    assert_eq!(judge(&level, ADULT, EAST, EAST.with_y(4.0)).verdict, Verdict::NoWay);
}

#[test]
fn nobody_stands_inside_a_solid() {
    let solids = Solids::of(&terrace(5.0, []));
    assert!(Oracle::new(&solids, &[]).judge(ADULT, WEST, EAST).is_none());
}

#[test]
fn the_referee_sees_walls_ceilings_and_ledges_but_not_on_a_link() {
    let solids = Solids::of(&door(1.0, 1.5));
    let links = [Link { ends: [WEST.with_z(8.0), EAST.with_z(8.0)], is_two_way: true }];
    let referee = Referee { terrain: &solids, links: &links };
    let crosses = |z: f32| referee.crosses_wall(vec3(-0.3, 0.0, z), vec3(0.3, 0.0, z));
    assert_eq!([0.0, 0.45, 0.55, 8.0].map(crosses), [false, false, true, false]);
    assert_eq!([ADULT, CHILD].map(|it| referee.has_head_in_ceiling(it, Vec3::ZERO)), [true, false]);
    assert_eq!([EAST, EAST.with_y(1.0), 2.0 * EAST].map(|it| referee.is_off_floor(it)), [false, true, true]);
}

#[test]
fn the_faces_of_a_level_have_the_ways_that_its_prisms_have() {
    for seed in 0..4 {
        let level = Level { obstacles: Vec::new(), ..generate(seed) };
        let solids = Solids::of(&level);
        let mesh = Mesh::new(level.prisms.iter().flat_map(Prism::faces).collect(), solids.bounds());
        let (exact, by_faces) = (Oracle::new(&solids, &[]), Oracle::new(&mesh, &[]));
        for walk in by_faces.draw_walks_of(ADULT, seed, 5).iter().filter(|it| it.verdict == Verdict::Way) {
            let verdict = exact.judge(ADULT, walk.from, walk.to).map(|it| it.verdict);
            assert!(verdict == Some(Verdict::Way) || !level.regions.is_empty(), "seed {seed}: {walk:?}");
        }
    }
}

#[test]
fn faces_are_clockwise_from_outside() {
    for prism in (0..10).flat_map(|seed| generate(seed).prisms) {
        let faces = prism.faces();
        let inside = faces.as_flattened().iter().map(|it| it.as_dvec3()).sum::<glam::DVec3>()
            / (3 * faces.len()) as f64;
        for [a, b, c] in faces.iter().map(|face| face.map(Vec3::as_dvec3)) {
            assert!((c - a).cross(b - a).dot(a - inside) > -1e-6, "{prism:?}");
        }
    }
}
