//! Far ground of a large level is baked when someone needs it.

use gentio_core::{Event, Level, Save};
use gentio_lab::levels::{self, at};
use gentio_lab::{Reads, Run};

use crate::{assert_within, set_out};

/// 800 m square. A wall along x = 40 has its only gap at z = 200, and a yard at (300, 300) has none.
fn plain() -> Level {
    let wall = |[x, z]: [f32; 2], [to_x, to_z]: [f32; 2]| [[x, 0.0, z], [to_x, 3.0, to_z]];
    levels::baked(&[
        [[-400.0, -1.0, -400.0], [400.0, 0.0, 400.0]],
        wall([40.0, -400.0], [40.5, 198.0]),
        wall([40.0, 202.0], [40.5, 400.0]),
        wall([295.0, 295.0], [305.0, 295.5]),
        wall([295.0, 304.5], [305.0, 305.0]),
        wall([295.0, 295.0], [295.5, 305.0]),
        wall([304.5, 295.0], [305.0, 305.0]),
    ])
}

fn baked_hectares(run: &Run) -> f32 {
    let floors = run.world.snapshot().ground().floors().unwrap();
    floors.faces().map(|it| it.corners).map(|[a, b, c]| (b - a).cross(c - a).length() / 2e4).sum()
}

#[test]
fn a_spawn_lands_where_it_is_asked_to_and_so_does_its_save() {
    let mut run = Run::new(plain(), 1);
    let id = set_out(&mut run, at(-300.0, 300.0), at(-300.0, 200.0));
    assert_within(run.position(id).distance(at(-300.0, 300.0)), 0.0, 0.01);
    run.advance(40.0);
    assert_within(baked_hectares(&run), 2.0, 8.0);

    let mut loaded = Run::new(plain(), 1);
    loaded.world.load(Save::read(&run.world.save(&[], &[]).unwrap()).unwrap(), &[]).unwrap();
    [&mut run, &mut loaded].into_iter().for_each(|run| run.advance(50.0));
    assert!(loaded.events.contains(&Event::Arrived(id)));
    assert_eq!(loaded.world.position(id), run.world.position(id));
}

#[test]
fn an_order_finds_a_way_over_ground_that_was_not_baked() {
    let mut run = Run::new(plain(), 1);
    let id = set_out(&mut run, at(30.0, 0.0), at(50.0, 0.0));
    run.advance(400.0);
    assert!(run.events.contains(&Event::Arrived(id)), "at {}", run.position(id));
}

#[test]
fn an_order_into_a_closed_yard_fails_without_baking_the_rest() {
    let mut run = Run::new(plain(), 1);
    let id = set_out(&mut run, at(50.0, 0.0), at(300.0, 300.0));
    run.advance(3.0);
    assert!(run.events.contains(&Event::OrderFailed(id)));
    assert_within(baked_hectares(&run), 2.0, 5.0);
}

#[test]
fn a_question_about_far_ground_gets_the_answer_of_a_whole_bake() {
    let mut run = Run::new(plain(), 1);
    let id = set_out(&mut run, at(30.0, 0.0), at(30.0, 0.0));
    for (point, has_way) in [(at(300.0, 300.0), false), (at(150.0, -50.0), true)] {
        run.world.apply(gentio_core::SceneChange::Explore(point, Some(id))).unwrap();
        assert_eq!(run.world.snapshot().people().can_reach(id, point, 0.5), has_way);
        assert_within(run.world.snapshot().ground().closest(point).unwrap().distance(point), 0.0, 0.01);
    }
}
