//! A whole crowd that plays, as the shader shows it from what is filled once a tick or less.

use std::collections::HashMap;

use gentio_core::{Detail, Setting, Viewpoint};
use gentio_figures::built_in::Figure;
use gentio_view::{Colouring, Humanoids, Lamp, PACKED_UNIT, Request, RoleLooks, Settings};
use glam::{Mat4, Vec3Swizzles, Vec4};

use super::*;

const TICK: f32 = 1.0 / 30.0;
const PLAYING: Request = Request { blend: 1.0, is_whole: false, has_margins: true };
const SETTINGS: Settings = Settings {
    shows_bodies: true,
    casts_shadows: false,
    draw_distance: f32::INFINITY,
    shadow_distance: f32::INFINITY,
    culls_cubes: true,
    colouring: Colouring::Role,
    tints: false,
    triangles: 0,
};

/// A right angle of view, 1,000 pixels high, along -z when it is not turned.
fn camera(at: Vec3, turn: f32) -> Viewpoint {
    let (near, far) = (0.1, 2000.0);
    let depth = Vec4::new(0.0, 0.0, (near + far) / (near - far), -1.0);
    let projection = Mat4::from_cols(Vec4::X, Vec4::Y, depth, Vec4::Z * 2.0 * near * far / (near - far));
    Viewpoint::camera(Mat4::from_translation(at) * Mat4::from_rotation_y(turn), projection, 1000.0)
}

/// Dogs, on a square that reaches `half` metres each way.
fn scene(count: usize, half: f32, camera: Viewpoint) -> (World, Humanoids) {
    let [a, b, c, d] =
        [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)].map(|(x, z)| Vec3::new(x, 0.0, z) * half);
    let patches = vec![Patch { triangles: vec![[a, b, c], [a, c, d]], ..Patch::default() }.into()];
    let (mut world, mut view) = (World::new(1), Humanoids::default());
    world.start(Level { patches, ..Level::default() }).unwrap();
    world.apply(PeopleChange::Population { count, spared: Vec::new() }).unwrap();
    world.apply(Setting::Detail(Detail::REDUCED)).unwrap();
    world.apply(SceneChange::Viewpoints(vec![camera])).unwrap();
    (0..40).for_each(|_| world.tick(TICK));
    view.add_look(&Figure::Dog.look(), Some(Figure::Dog));
    let roles = world.snapshot().role_rows();
    view.set_roles(roles, vec![RoleLooks { is_dog: true, characters: Vec::new() }; roles.len()]);
    view.fill(world.snapshot(), Request { is_whole: true, ..PLAYING }, &SETTINGS);
    (world, view)
}

/// Where the shader has the feet at `time`, by the bits of each one's height.
fn shown(view: &Humanoids, time: f64) -> HashMap<u32, Vec<Vec2>> {
    let mut all = HashMap::<_, Vec<_>>::new();
    for instancer in view.sectors.0.values().map(|it| &it.instancer) {
        for it in instancer.batches.iter().flat_map(|it| &it.seen).flat_map(|it| it.people()) {
            let packed = (it[4] / PACKED_UNIT) as u32;
            let velocity = (Vec2::new((packed % 4096) as f32, (packed / 4096) as f32) - 2048.0) / 64.0;
            all.entry(it[5].to_bits())
                .or_default()
                .push(Vec2::new(it[3], it[11]) + velocity * (time - instancer.time()) as f32);
        }
    }
    all
}

#[test]
fn far_sectors_are_filled_seldom_and_everyone_is_still_shown_where_they_are() {
    const PEOPLE: usize = 30_000;
    let eye = Vec3::new(0.0, 30.0, 330.0);
    let (mut world, mut view) = scene(PEOPLE, 130.0, camera(eye, 0.0));
    assert!(view.sectors.0.len() >= 4);
    let (mut fillings, mut astray) = (0, 0);
    for _ in 0..32 {
        world.tick(TICK);
        view.fill(world.snapshot(), PLAYING, &SETTINGS);
        let (time, shown) = (world.snapshot().time(), shown(&view, world.snapshot().time()));
        fillings += view.sectors.0.values().filter(|it| it.instancer.time() == time).count();
        assert!((PEOPLE - 3..PEOPLE + PEOPLE / 200).contains(&shown.values().map(Vec::len).sum()));
        for pose in world.snapshot().poses().all(1.0) {
            let pixel = pose.position.distance(eye) / 500.0;
            let mut alike = shown.get(&pose.size.y.to_bits()).into_iter().flatten();
            astray += usize::from(!alike.any(|at| at.distance(pose.position.xz()) < pixel));
        }
    }
    assert_eq!(fillings, 4 * view.sectors.0.len());
    assert!(astray < 32 * PEOPLE / 2000, "{astray} times someone was a pixel or more from their place");
}

#[test]
fn those_round_a_camera_are_there_before_it_turns_to_them() {
    let (mut world, view) = scene(500, 40.0, camera(Vec3::Y, 0.0));
    assert_eq!(shown(&view, 0.0).values().map(Vec::len).sum::<usize>(), 500);
    for (turn, serves) in [(0.1, true), (0.3, false)] {
        world.apply(SceneChange::Viewpoints(vec![camera(Vec3::Y, turn)])).unwrap();
        assert_eq!(view.serves(world.snapshot().poses().cameras()), serves, "after {turn} radians");
    }
}

#[test]
fn no_sector_has_over_eight_lamps_and_they_join_once_those_have_gone() {
    let (world, mut view) = scene(500, 40.0, camera(Vec3::new(0.0, 10.0, 60.0), 0.0));
    let lamp = |it: u8| Vec3::new(f32::from(it % 6), 0.0, f32::from(it / 6)) * 14.0 - 35.0;
    view.lamps = (0..36).map(|it| Lamp { position: lamp(it), range: 6.0, is_spot: false }).collect();
    let fill =
        |view: &mut Humanoids| view.fill(world.snapshot(), Request { is_whole: true, ..PLAYING }, &SETTINGS);
    fill(&mut view);
    for batch in view.sectors.0.values().flat_map(|it| &it.instancer.batches).flat_map(|it| &it.seen) {
        let reaches =
            |at: Vec2| (at + 6.0).cmpge(batch.low.xz()).all() && (at - 6.0).cmple(batch.high.xz()).all();
        assert!(view.lamps.iter().filter(|it| reaches(it.position.xz())).count() <= 8);
    }
    assert_eq!(shown(&view, 0.0).values().map(Vec::len).sum::<usize>(), 500);
    view.lamps.clear();
    (0..8).for_each(|_| fill(&mut view));
    assert_eq!(view.sectors.0.len(), 1);
}
