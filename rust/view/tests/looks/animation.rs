use std::collections::HashSet;

use gentio_core::{Mood, Movement, Stance};
use gentio_figures::built_in::Figure;
use gentio_figures::{ClipKind, OUTFITS, PAINTS, transforms};
use gentio_view::Tint;

use super::*;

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
    person.walk = table.walk_of(person.id, None) as u8;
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
            person.rest = table.by_the_clock(
                person.id,
                table.clip_of(person.id, stance.into()),
                frame as f64 * f64::from(FRAME),
            );
            person.heading = Vec2::from_angle(turning * FRAME).rotate(person.heading);
            (instance, frame) = (step(&mut instancer, &mut person, frame), frame + 1);
            let shape = placed(&table, &instance, look.meshes[2].vertices());
            let jump =
                before.iter().flatten().zip(&shape).map(|(from, to)| from.distance(*to)).fold(0.0, f32::max);
            assert!(jump < 0.2, "a jump of {jump} m on the way to {kind:?}");
            before = Some(shape);
        }
        assert_eq!(table.kind_of(Playback::read(&instance).clips[0].clip), Some(kind));
    }
}

#[test]
fn people_who_walk_alike_are_out_of_step_and_dressed_differently() {
    let look = Figure::Man.look();
    let mut instancer = instancer_of(&look);
    let table = ClipTable::of(&look);
    let walker = |id| VisiblePerson {
        speed: 1.4,
        movement: Movement::Walk,
        look_seed: id,
        walk: table.walk_of(id, None) as u8,
        ..person(id, 1.8)
    };
    let people: Vec<_> = (0..200).map(walker).collect();
    instancer.fill(&people, 0.0, usize::MAX);
    let instances = &instancer.batches(0).seen[0].instances;
    let playing: Vec<_> = instances.iter().map(|it| Playback::read(it).clips[0]).collect();
    assert!(playing.windows(2).all(|pair| (0.25..0.75).contains(&(pair[0].phase - pair[1].phase).abs())));
    let together = playing.iter().map(|it| Vec2::from_angle(std::f32::consts::TAU * it.phase)).sum::<Vec2>();
    assert!(together.length() < 0.2 * people.len() as f32);
    assert!(instances.iter().map(|it| bits(it)[0] & 1023).collect::<HashSet<_>>().len() > 170);
    assert_eq!(look.palette.colors.chunks(PAINTS).take(OUTFITS).collect::<HashSet<_>>().len(), OUTFITS);
    let manners = (0..200).map(|id| [ClipKind::Idle, ClipKind::Walk].map(|kind| table.clip_of(id, kind)));
    assert_eq!(manners.collect::<HashSet<_>>().len(), 16);
}

#[test]
fn eyes_blink_now_and_then_and_keep_their_mood() {
    let look = Figure::Boy.look();
    let (mut instancer, mut person) =
        (instancer_of(&look), VisiblePerson { mood: Mood::Afraid, ..person(3, 1.2) });
    let faces: Vec<_> =
        (0..1200).map(|frame| bits(&step(&mut instancer, &mut person, frame))[2] as usize & 63).collect();
    let is_shut = |face: usize| face / 4 % 4 == 3;
    let blinks = faces.windows(2).filter(|pair| !is_shut(pair[0]) && is_shut(pair[1])).count();
    assert!((3..=8).contains(&blinks), "{blinks} blinks in 20 s");
    assert!(faces.iter().all(|face| face % 4 == Mood::Afraid as usize));
}

#[test]
fn every_number_survives_a_half_float() {
    let look = Figure::Man.look();
    let physique = Figure::Man.physique(0.05, 20_000.0);
    let rest = Playing { clip: look.clips.len() - 1, ..Playing::default() };
    let mut person =
        VisiblePerson { physique, rest, mood: Mood::Afraid, tint: Tint(0x7FFF), ..person(i64::MAX, 1.8) };
    let instance = step(&mut instancer_of(&look), &mut person, 0);
    assert!(instance[12..].iter().all(|it| it.to_bits() & 0x1FFF == 0 && (1e-3..1e3).contains(&it.abs())));
    assert_eq!((bits(&instance)[1], Playback::read(&instance).clips[0].clip), (0x7FFF, rest.clip));
}

#[test]
fn children_have_larger_heads_and_the_old_a_stoop_and_shorter_steps() {
    let [boy, man, old] = &[8.0, 45.0, 80.0].map(|age| Figure::person(age, false).look());
    let head = |look: &Look| {
        let instance = step(&mut instancer_of(look), &mut person(1, 1.0), 0);
        let points = placed(
            &ClipTable::of(look),
            &instance,
            look.meshes[1].vertices().filter(|vertex| vertex.is_of_head),
        );
        let chin = points.iter().map(|point| point.y).fold(1.0, f32::min);
        (1.0 - chin, points.iter().map(|point| point.x).sum::<f32>() / points.len() as f32)
    };
    assert!(head(boy).0 > 1.25 * head(man).0);
    assert!(head(old).1 > head(man).1 + 0.04);
    assert!(old.clip(ClipKind::Walk).stride < man.clip(ClipKind::Walk).stride);
}

#[test]
fn cadence_suits_the_body_and_the_speed() {
    for (figure, height, speed, steps) in [
        (Figure::Man, 1.78, 1.4, 1.75..2.0),
        (Figure::Man, 1.78, 0.9, 1.3..1.65),
        (Figure::Woman, 1.64, 1.8, 2.1..2.6),
        (Figure::OldMan, 1.7, 1.35, 1.8..2.2),
        (Figure::OldWoman, 1.58, 1.15, 1.8..2.15),
        (Figure::Boy, 1.25, 1.2, 2.1..2.5),
    ] {
        let ((world, id), table) = (walker(height, speed, figure.run_speed()), ClipTable::of_figure(figure));
        let person = VisiblePerson::of(&world.snapshot().poses().of(id, 1.0).unwrap(), None, 0, table);
        let found = 2.0 * person.playing(table, 0.0).rate;
        assert!(steps.contains(&found), "{figure:?} takes {found} steps a second at {speed} m/s");
    }
}

/// Looks at the waist from all round, just above the hem. The nearest thing there is never the trousers.
#[test]
fn no_trousers_show_through_a_hem() {
    const TOP: std::ops::RangeInclusive<u8> = 7..=8;
    const BOTTOM: u8 = 13;
    for figure in [Figure::Boy, Figure::YoungMan, Figure::YoungWoman, Figure::Man, Figure::OldMan] {
        let look = figure.look();
        for (surface, build) in
            look.meshes[..2].iter().flat_map(|it| [-0.4, 0.8].map(|build| (&it.0[0], build)))
        {
            let hem = surface
                .vertices
                .iter()
                .filter(|it| TOP.contains(&it.paint))
                .map(|it| it.position.y)
                .fold(1.0, f32::min);
            let is_top = |ends: &&[u32; 3]| TOP.contains(&surface.vertices[ends[0] as usize].paint);
            let top: Vec<_> = surface.indices.as_chunks().0.iter().filter(is_top).collect();
            for (clip, phase) in [ClipKind::Walk, ClipKind::Run]
                .into_iter()
                .flat_map(|it| [0.0, 0.15, 0.35].map(|at| (it, at)))
            {
                let pose = transforms(&look.clip(clip).pose(phase));
                let at = |it: &Vertex| it.carrier(&pose).transform_point3(it.position + it.swell * build);
                let points: Vec<_> = surface.vertices.iter().map(at).collect();
                let covered = surface
                    .vertices
                    .iter()
                    .zip(&points)
                    .filter(|it| it.0.paint == BOTTOM && it.0.position.y > hem + 0.012);
                for (vertex, &point) in covered {
                    let axis = pose[0].transform_point3(Vec3::Y * vertex.position.y);
                    let crosses =
                        top.iter().any(|ends| hits(axis, point, ends.map(|end| points[end as usize])));
                    let is_inner =
                        vertex.position.y < hem + 0.02 && vertex.position.with_y(0.0).length() < 0.03;
                    assert!(!crosses || is_inner, "{figure:?} in {clip:?} at {phase}: {}", vertex.position);
                }
            }
        }
    }
}

/// Whether the line from `from` to `to` leaves through the front of a triangle.
fn hits(from: Vec3, to: Vec3, [a, b, c]: [Vec3; 3]) -> bool {
    let normal = (c - a).cross(b - a);
    let sides = [[a, b], [b, c], [c, a]].map(|[p, q]| (p - from).cross(q - from).dot(to - from) > 0.0);
    normal.dot(from - a) < 0.0 && normal.dot(to - a) > 0.0 && sides.iter().all(|&it| it == sides[0])
}
