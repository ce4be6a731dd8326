//! The clip that someone plays and its phase are the simulation's, and what is drawn follows them.

use std::collections::BTreeSet;

use gentio_core::{Adjustment, Command, CuedClip, Detail, Id, Movement, Traits, World};
use gentio_figures::built_in::Figure;
use gentio_lab::levels::{self, at};
use gentio_lab::scenes::camera_along_x;
use gentio_lab::{Calls, Run, TICK};
use gentio_view::{ClipTable, Instancer, LookInfo, Moment, Playback, TINY, VisiblePerson};
use glam::Vec3;

use crate::assert_within;
use crate::saves::{load, of_another_build};

/// As the built-in man would show it.
fn playing(world: &World, id: Id, blend: f32) -> (&'static str, f32) {
    let (table, time) = (ClipTable::of_figure(Figure::Man), world.snapshot().time_at(blend));
    let playing = visible(world, id, blend).playing(table, time);
    (&table.clips[playing.clip].name, playing.phase)
}

fn visible(world: &World, id: Id, blend: f32) -> VisiblePerson {
    let (poses, table) = (world.snapshot().poses(), ClipTable::of_figure(Figure::Man));
    let pose = poses.of(id, blend).unwrap();
    let mut person = VisiblePerson::of(&pose, poses.cue(id), 0, table);
    person.portray(&poses.portrait(&pose), table, None, world.snapshot().time_at(blend));
    person
}

/// Loops from one phase to another, the short way round.
fn gain(from: f32, to: f32) -> f32 {
    (to - from + 0.5).rem_euclid(1.0) - 0.5
}

fn set_out(run: &mut Run, speed: f32, z: f32) -> Id {
    let traits = Traits { height: Some(1.8), preferred_speed: Some(speed), ..Traits::default() };
    let id = run.spawn("AdultMale", at(-90.0, z), traits);
    run.send(&[id], at(90.0, z), 1.0);
    id
}

fn cue(run: &mut Run, id: Id, name: &str) {
    let clip = CuedClip { name: name.into(), from: run.world.snapshot().time(), until: f64::INFINITY };
    run.world.apply(Command::Adjust(vec![id], Adjustment::Clip(Some(clip)))).unwrap();
}

/// One who strolls, one who walks, one who runs, one who waves and one who stands.
fn five() -> (Run, Vec<Id>) {
    let mut run = Run::new(levels::square(100.0), 1);
    let ids: Vec<_> = (0_u8..)
        .zip([0.6, 1.4, 4.4, 1.0, 1.0])
        .map(|(row, it)| set_out(&mut run, it, 3.0 * f32::from(row)))
        .collect();
    run.world.hold(&ids[3..]);
    cue(&mut run, ids[3], "wave");
    run.advance(3.0);
    (run, ids)
}

#[test]
fn with_no_camera_gaits_follow_the_ground_and_other_clips_the_clock() {
    let (mut run, ids) = five();
    let before: Vec<_> = ids.iter().map(|&id| (playing(&run.world, id, 1.0), run.position(id))).collect();
    assert_eq!(before.iter().map(|it| it.0.0).collect::<Vec<_>>(), ["walk", "walk", "run", "wave", "idle"]);
    run.advance(0.2);
    let table = ClipTable::of_figure(Figure::Man);
    for (&id, ((name, phase), position)) in ids.iter().zip(before).skip(1) {
        let clip = &table.clips[visible(&run.world, id, 1.0).playing(table, 0.0).clip];
        let gained = gain(phase, playing(&run.world, id, 1.0).1);
        // A brisk walk lengthens the stride.
        let length =
            if name == "walk" { 1.4 / gentio_core::full_stride_speed(1.4, 1.8_f32.sqrt()) } else { 1.0 };
        match clip.stride {
            0.0 => assert_within(gained * clip.seconds / 0.2, 0.9, 1.1),
            stride => assert_within(
                gained * stride * length * 1.8 / position.distance(run.position(id)),
                0.995,
                1.005,
            ),
        }
    }
}

#[test]
fn people_are_drawn_at_their_clip_and_phase_at_any_size_and_as_they_come_into_view() {
    let ((mut run, ids), look, mut instancer) = (five(), Figure::Man.look(), Instancer::default());
    let looks = [LookInfo::of(&look)];
    for (frame, pixels) in
        [500.0, 500.0, TINY / 4.0, 30.0, 0.0, 500.0].into_iter().cycle().take(60).enumerate()
    {
        run.advance(TICK);
        let (snapshot, blend) = (run.world.snapshot(), (frame % 4) as f32 / 4.0);
        let time = snapshot.time_at(blend);
        let visible = |&id: &Id| VisiblePerson { pixels, is_in_view: true, ..visible(&run.world, id, blend) };
        let people: Vec<_> = ids.iter().filter(|_| pixels > 0.0).map(visible).collect();
        instancer.fill(&people, &looks, Moment { time, lasts: TICK, squeeze: 1.0 }, &());
        let instances = instancer.batches[0].seen.iter().flat_map(|batch| batch.people());
        let drawn: Vec<_> = instances.map(|it| Playback::read(it).clips[0]).collect();
        assert_eq!(drawn.len(), people.len());
        for (drawn, person) in drawn.into_iter().zip(&people) {
            let (clip, phase) = playing(&run.world, person.id, blend);
            assert!(look.clips[drawn.clip].name == clip && gain(drawn.phase, phase).abs() <= 1.0 / 4096.0);
        }
    }
}

#[test]
fn the_phase_runs_smoothly_through_long_steps_new_orders_and_changes_of_gait() {
    let mut run = Run::new(levels::square(100.0), 1);
    run.world.set_detail(Detail::REDUCED);
    run.world.set_viewpoints(&[camera_along_x(Vec3::new(95.0, 2.0, 0.0))]);
    let id = set_out(&mut run, 1.4, 0.0);
    run.advance(2.0);
    assert!(run.world.snapshot().poses().of(id, 1.0).unwrap().grade > 0, "their steps are long");
    let (mut phase, mut names) = (playing(&run.world, id, 1.0).1, BTreeSet::new());
    for tick in 0..300 {
        if tick % 37 == 0 {
            run.world.set_pace(&[id], [1.0, 2.5, 0.5][tick % 3]).unwrap();
        }
        run.advance(TICK);
        for blend in [0.5, 1.0] {
            let (name, next) = playing(&run.world, id, blend);
            // Half a tick of the slowest walk here is 0.011 loops, and of the fastest run 0.026.
            assert_within(gain(std::mem::replace(&mut phase, next), next), 0.008, 0.03);
            names.insert(name);
        }
    }
    assert_eq!(Vec::from_iter(names), ["run", "walk"]);
}

#[test]
fn a_save_keeps_clips_and_phases_for_this_build_and_for_another() {
    let (mut run, ids) = five();
    let saved = run.world.save(&[], &[]).unwrap();
    for bytes in [of_another_build(&saved), saved] {
        let mut other = Run::new(levels::square(100.0), 2);
        load(&mut other.world, &bytes).unwrap();
        for (&id, blend) in ids.iter().flat_map(|id| [(id, 0.5), (id, 1.0)]) {
            let [was, is] = [&run.world, &other.world].map(|world| playing(world, id, blend));
            assert!(was.0 == is.0 && gain(was.1, is.1).abs() < 1e-3, "{was:?} has become {is:?}");
        }
    }
}

#[test]
fn a_clip_of_the_users_own_begins_as_they_stop_and_goes_on_when_it_is_asked_for_again() {
    let (mut run, ids) = five();
    let (id, now) = (ids[2], |run: &Run| run.world.snapshot().time());
    let pose = |run: &Run| run.world.snapshot().poses().of(id, 1.0).unwrap();
    let began = |run: &Run| run.world.snapshot().poses().portrait(&pose(run)).cued_clip.unwrap().from;
    let asked = now(&run);
    cue(&mut run, id, "salute");
    run.world.hold(&[id]);
    while pose(&run).movement != Movement::Stand {
        assert!(now(&run) < asked + 5.0, "they never stop");
        run.advance(TICK);
    }
    let stopped = now(&run);
    assert!(stopped > asked + 0.3);
    assert_within((stopped - began(&run)) as f32, 0.0, 1.01 * TICK);
    run.advance(5.0);
    let before = began(&run);
    cue(&mut run, id, "salute");
    assert!(began(&run) == before && before < now(&run) - 1.0);
    assert_eq!(playing(&run.world, id, 1.0).0, "idle", "a look that lacks it keeps to their stance");
}

#[test]
fn a_place_and_a_post_give_their_clips_to_those_who_stand_there() {
    use gentio_core::{Activity, Place, SceneChange, Stance, Station};
    let mut run = Run::new(levels::square(20.0), 1);
    let clips = vec!["browse".into(), "point".into()];
    run.world
        .set_places(vec![Place {
            key: 1,
            activity: Activity::Watch,
            stay: [99.0; 2],
            clips,
            ..Place::default()
        }])
        .unwrap();
    let station = Station { key: 2, position: at(9.0, 9.0), clip: Some("wave".into()), ..Station::default() };
    run.world.apply(SceneChange::Stations(vec![station])).unwrap();
    let keeper = run.world.snapshot().people().keeper(2).unwrap();
    let ids = run.fill("adult", [-12.0, -3.0], [-8.0, 3.0], 12);
    run.world.visit(&ids, 1).unwrap();
    let played = |run: &Run, ids: &[i64]| {
        let poses = run.world.snapshot().poses();
        let portraits = ids.iter().map(|&id| poses.portrait(&poses.of(id, 1.0).unwrap()));
        let calm = portraits.inspect(|it| assert_eq!(it.stance, Stance::Idle));
        Vec::from_iter(
            calm.filter_map(|it| it.pastime.map(String::from)).collect::<std::collections::BTreeSet<_>>(),
        )
    };
    assert!(played(&run, &ids).is_empty());
    run.advance(20.0);
    for _ in 0..6 {
        run.advance(4.0);
        assert_eq!(played(&run, &ids), ["browse", "point"]);
    }
    assert_eq!(played(&run, &[keeper]), ["wave"]);
}
