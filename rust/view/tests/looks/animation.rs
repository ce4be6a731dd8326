use std::collections::HashSet;

use gentio_core::{Mood, Movement, Stance};
use gentio_figures::built_in::{Figure, OUTFITS};
use gentio_figures::{ClipKind, PAINTS};
use gentio_view::{ClipTable, Playing};

use super::*;

fn leading_kind(instance: &Instance) -> ClipKind {
    ClipKind::ALL[instance[18] as usize % 32]
}

#[test]
fn planted_feet_stay_put_at_any_pace() {
    for (figure, height, speeds) in [
        (Figure::Girl, 1.1, [0.3, 1.15, 2.5]),
        (Figure::Man, 1.8, [0.3, 1.45, 3.5]),
        (Figure::OldWoman, 1.55, [0.3, 1.2, 2.5]),
        (Figure::Dog, 0.6, [0.5, 1.3, 3.5]),
    ] {
        let look = figure.look();
        for speed in speeds {
            let slide = slide(&look, height, speed, figure.run_speed());
            println!("{figure:?} at {speed} m/s: {slide:.3}");
            assert!(slide < 0.1, "{figure:?} at {speed} m/s slides by {slide}");
        }
    }
}

#[test]
fn every_change_of_clip_is_a_fade_and_ends_in_the_right_clip() {
    let look = Figure::Woman.look();
    let (mut instancer, mut person, mut frame) = (instancer_of(&look), person(7, 1.65), 0);
    let mut before: Option<Vec<Vec3>> = None;
    let table = ClipTable::of(&look);
    for (speed, turning, stance, kind) in [
        (0.0, 0.0, Stance::Idle, ClipKind::Idle),
        (0.0, 0.0, Stance::Wave, ClipKind::Wave),
        (0.0, 0.0, Stance::Sit, ClipKind::Sit),
        (1.3, 0.0, Stance::Sit, ClipKind::Walk),
        (2.4, 0.0, Stance::Idle, ClipKind::Run),
        (0.0, 0.0, Stance::Cheer, ClipKind::Cheer),
        (0.0, 2.0, Stance::Idle, ClipKind::Turn),
        (0.0, 0.0, Stance::Talk, ClipKind::Talk),
    ] {
        person.speed = speed;
        person.movement = match kind {
            ClipKind::Walk => Movement::Walk,
            ClipKind::Run => Movement::Run,
            _ => Movement::Stand,
        };
        let mut instance = Instance::default();
        for _ in 0..90 {
            person.rest =
                table.by_the_clock(person.id, table.clip_of(stance.into()), frame as f64 * f64::from(FRAME));
            person.heading = Vec2::from_angle(turning * FRAME).rotate(person.heading);
            (instance, frame) = (step(&mut instancer, &mut person, frame), frame + 1);
            let shape = placed(&look, &instance, look.meshes[2].vertices());
            let jump =
                before.iter().flatten().zip(&shape).map(|(from, to)| from.distance(*to)).fold(0.0, f32::max);
            assert!(jump < 0.2, "a jump of {jump} m on the way to {kind:?}");
            before = Some(shape);
        }
        assert_eq!(leading_kind(&instance), kind);
    }
}

#[test]
fn people_who_walk_alike_are_out_of_step_and_dressed_differently() {
    let look = Figure::Man.look();
    let mut instancer = instancer_of(&look);
    let people: Vec<_> = (0..200)
        .map(|id| VisiblePerson { speed: 1.4, movement: Movement::Walk, ..person(id, 1.8) })
        .collect();
    instancer.fill(&people, 0.0, usize::MAX);
    let instances = &instancer.batches(0).seen[0].instances;
    assert!(instances.windows(2).all(|pair| (0.25..0.75).contains(&(pair[0][16] - pair[1][16]).abs())));
    let together = instances.iter().map(|it| Vec2::from_angle(std::f32::consts::TAU * it[16])).sum::<Vec2>();
    assert!(together.length() < 0.2 * people.len() as f32);
    assert!(instances.iter().map(|it| it[12] as usize).collect::<HashSet<_>>().len() > 170);
    assert_eq!(look.palette.chunks(PAINTS).collect::<HashSet<_>>().len(), OUTFITS);
}

#[test]
fn eyes_blink_now_and_then_and_keep_their_mood() {
    let look = Figure::Boy.look();
    let (mut instancer, mut person) =
        (instancer_of(&look), VisiblePerson { mood: Mood::Afraid, ..person(3, 1.2) });
    let faces: Vec<_> =
        (0..1200).map(|frame| step(&mut instancer, &mut person, frame)[14] as usize / 16).collect();
    let is_shut = |face: usize| face / 4 % 4 == 3;
    let blinks = faces.windows(2).filter(|pair| !is_shut(pair[0]) && is_shut(pair[1])).count();
    assert!((3..=8).contains(&blinks), "{blinks} blinks in 20 s");
    assert!(faces.iter().all(|face| face % 4 == Mood::Afraid as usize));
}

#[test]
fn whole_numbers_stay_within_what_a_half_float_holds() {
    let look = Figure::Man.look();
    let physique = Figure::Man.physique(0.05, 20_000.0);
    let rest = Playing { clip: ClipKind::Cheer as usize, ..Playing::default() };
    let instance = step(
        &mut instancer_of(&look),
        &mut VisiblePerson { physique, rest, mood: Mood::Afraid, tint: u8::MAX, ..person(i64::MAX, 1.8) },
        0,
    );
    assert!(
        [12, 13, 14, 18]
            .map(|at| instance[at])
            .iter()
            .all(|number| number.fract() == 0.0 && *number <= 2048.0)
    );
}

#[test]
fn children_have_larger_heads_and_the_old_a_stoop_and_shorter_steps() {
    let [boy, man, old] = &[8.0, 45.0, 80.0].map(|age| Figure::person(age, false).look());
    let head = |look: &Look| {
        let instance = step(&mut instancer_of(look), &mut person(1, 1.0), 0);
        let points = placed(look, &instance, look.meshes[1].vertices().filter(|vertex| vertex.is_of_head));
        let chin = points.iter().map(|point| point.y).fold(1.0, f32::min);
        (1.0 - chin, points.iter().map(|point| point.x).sum::<f32>() / points.len() as f32)
    };
    assert!(head(boy).0 > 1.25 * head(man).0);
    assert!(head(old).1 > head(man).1 + 0.04);
    assert!(old.clip(ClipKind::Walk).stride < 0.85 * man.clip(ClipKind::Walk).stride);
}
