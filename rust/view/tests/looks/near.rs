//! Heads and feet, frame by frame.

use gentio_core::{Id, Movement, full_stride_speed};
use gentio_figures::built_in::Figure;
use gentio_view::Surroundings;

use super::*;

/// A floor whose height follows x, and something to look at.
struct Place(fn(f32) -> f32, Option<Vec3>);

impl Surroundings for Place {
    fn floor(&self, _: Id, point: Vec3) -> Option<f32> {
        Some(self.0(point.x))
    }

    fn sight(&self, _: &VisiblePerson, _: f64) -> Option<Vec3> {
        self.1
    }
}

fn draw_in(place: &Place, stage: &mut Stage, person: &VisiblePerson, frame: usize) -> Instance {
    let moment = Moment { time: frame as f64 * f64::from(FRAME), lasts: FRAME, squeeze: 1.0 };
    stage.instancer.fill(&[*person], &stage.looks, moment, place);
    stage.batches(0).seen[0].instances[0]
}

#[test]
fn those_who_lie_follow_stairs_and_slopes() {
    let floors: [fn(f32) -> f32; 4] = [|_| 0.0, |x| (x / 0.3).floor() * 0.17, |x| 0.5 * x, |x| -0.25 * x];
    for (floor, rise) in floors.into_iter().zip([0.0, 0.17 / 0.3, 0.5, -0.25]) {
        for (heading, wanted) in [(Vec2::X, [0.0, rise]), (Vec2::Y, [rise, 0.0])] {
            let position = Vec3::new(0.25, floor(0.25), 0.0);
            let person = VisiblePerson { is_down: true, heading, position, ..person(1, 1.8) };
            let instance = draw_in(&Place(floor, None), &mut instancer_of(&Figure::Man.look()), &person, 0);
            let [.., low, high, _, left] = bits(&instance);
            let slope = [left >> 8, low >> 11 | (high >> 11) << 4].map(|it| (it ^ 64) as f32 / 64.0 - 1.0);
            assert!(Vec2::from(slope).abs_diff_eq(wanted.into(), 0.02), "{slope:?} on {rise}");
            assert!((0.0..0.17).contains(&(instance[7] - position.y)));
        }
    }
}

#[test]
fn feet_stand_on_stairs_and_slopes_and_the_body_does_not_jump() {
    const SPEED: f32 = 0.6;
    let floors: [fn(f32) -> f32; 4] =
        [|x| (x / 0.3).floor() * 0.17, |x| (x / 0.3).floor() * -0.17, |x| 0.25 * x, |x| -0.25 * x];
    let (look, table) = (Figure::Man.look(), ClipTable::of_figure(Figure::Man));
    for (number, floor) in floors.into_iter().enumerate() {
        let (mut stage, walk) = (instancer_of(&look), table.walk_of(1, None) as u8);
        let mut person = VisiblePerson { speed: SPEED, movement: Movement::Walk, walk, ..person(1, 1.8) };
        let (mut gaps, mut bodies) = (Vec::new(), Vec::new());
        for frame in 0..600 {
            person.position.x += SPEED * FRAME;
            person.position.y = floor(person.position.x);
            person.odometer.add(Movement::Walk, full_stride_speed(SPEED, 1.8_f32.sqrt()) * FRAME);
            let instance = draw_in(&Place(floor, None), &mut stage, &person, frame);
            let [.., low, high, _, left] = bits(&instance);
            let lifts = [left >> 8, low >> 11 | (high >> 11 & 7) << 4]
                .map(|it| (it as f32 / 500.0 - 0.05) * (high >> 14) as f32);
            for (foot, lift) in table.skeleton.feet.unwrap().into_iter().zip(lifts) {
                let sole = Playback::read(&instance).point(table, foot);
                let under = [-0.09, 0.0, 0.09].map(|it| floor(person.position.x + 1.8 * sole.z + it));
                let gap = under
                    .map(|it| (instance[7] + 1.8 * (sole.y + lift) - it).abs())
                    .into_iter()
                    .fold(1.0, f32::min);
                gaps.extend((sole.y < 0.002).then_some(gap));
            }
            bodies.push(instance[7]);
        }
        let mean = gaps.iter().sum::<f32>() / gaps.len() as f32;
        let jump = bodies.windows(2).map(|it| (it[1] - it[0]).abs()).fold(0.0, f32::max);
        assert!(gaps.len() > 200 && mean < 0.015, "planted feet are {mean} m off floor {number}");
        assert!(jump < 0.06, "the body jumps by {jump} m on floor {number}");
    }
}

#[test]
fn a_head_turns_by_degrees_and_not_to_what_is_behind() {
    let (mut stage, person) = (instancer_of(&Figure::Woman.look()), person(1, 1.7));
    let (mut yaws, mut frame) = (Vec::new(), 0);
    // They face +X, so their left is -Z.
    for (sight, wanted) in
        [(None, 0.0), (Some([3.0, -3.0]), 0.78), (Some([0.0, 3.0]), -1.25), (Some([-3.0, 0.1]), 0.0)]
    {
        let place = Place(|_| 0.0, sight.map(|[x, z]| Vec3::new(x, 1.6, z)));
        for _ in 0..60 {
            frame += 1;
            yaws.push(((bits(&draw_in(&place, &mut stage, &person, frame))[3] >> 7) as f32 - 128.0) / 80.0);
        }
        // Their idle glances about by up to 0.4.
        assert!(
            (yaws[frame - 1] - wanted).abs() < if wanted == 0.0 { 0.02 } else { 0.45 },
            "{sight:?}: {}",
            yaws[frame - 1]
        );
    }
    assert!(yaws.windows(2).all(|it| (it[1] - it[0]).abs() < 0.2));
}
