use std::collections::HashSet;

use gentio_core::RUN_SPEED;
use gentio_figures::bake::{Model, ModelJoint, SampledAnimation};
use gentio_figures::built_in::Figure;
use gentio_figures::store::{self, Unreadable};
use gentio_figures::{Character, ClipKind, Finish, Limb, OUTFITS, PartGroup, Piece, Variety, transforms};
use glam::Quat;

use super::*;

/// The built-in man as a user's model with no names: put down by `placement`, with his walk carried along by
/// `root_motion`, which is given the strides so far, and played at an uneven rate. His hint of a front is wrong.
fn baked(man: &Look, placement: Affine3A, root_motion: impl Fn(f32) -> Affine3A) -> Character {
    const PARENTS: [usize; 17] = [0, 0, 1, 1, 3, 4, 0, 6, 7, 8, 1, 10, 11, 0, 13, 14, 15];
    let animation = |kind: ClipKind| {
        let frame = |step: usize| {
            let time = step as f32 / 64.0;
            let phase = time + 0.02 * (2.0 * std::f32::consts::TAU * time).sin();
            let root = if kind == ClipKind::Walk { root_motion(phase) } else { Affine3A::IDENTITY };
            transforms(&man.clip(kind).pose(phase))
                .into_iter()
                .map(|it| placement * root * it * placement.inverse())
                .collect()
        };
        let (name, animation) = (kind.name().into(), String::new());
        SampledAnimation { name, animation, seconds: 1.0, frames: (0..=64).map(frame).collect() }
    };
    let mut mesh = man.meshes[1].clone();
    for vertex in &mut mesh.0[0].vertices {
        (vertex.position, vertex.paint) = (placement.transform_point3(vertex.position), 0);
    }
    let joint = |(bone, parent): (u16, usize)| {
        let at =
            man.skeleton.joints.iter().find(|it| it.mark.bone == bone).map_or(Vec3::ZERO, |it| it.mark.point);
        let own = Some((bone, placement * Affine3A::from_translation(at)));
        ModelJoint {
            name: format!("b{bone}"),
            parent: (bone > 0).then_some(parent),
            bone: own,
            is_prop: false,
        }
    };
    let piece = Piece {
        nodes: vec!["Body".into()],
        material: "Cloth".into(),
        is_shown: true,
        albedo: Vec3::ONE,
        finish: Finish::PLAIN,
    };
    let model = Model {
        mesh,
        pieces: vec![piece],
        joints: (0..).zip(PARENTS).map(joint).collect(),
        joint_of: (0..PARENTS.len()).collect(),
        animations: vec![animation(ClipKind::Idle), animation(ClipKind::Walk)],
        front: placement.transform_vector3(Vec3::X),
    };
    let character = model.fit().expect("it fits");
    Character { meshes: [(); 3].map(|()| character.meshes[0].clone()), ..character }
}

fn on_the_spot(man: &Look) -> Character {
    baked(man, Affine3A::IDENTITY, |_| Affine3A::IDENTITY)
}

#[test]
fn any_scale_facing_and_root_motion_give_the_same_walk() {
    let man = Figure::Man.look();
    let stride = man.clip(ClipKind::Walk).stride;
    let ahead = |strides: f32| Affine3A::from_translation(Vec3::Z * stride * strides);
    let round = |strides: f32| {
        let centre = Affine3A::from_translation(Vec3::X * stride / 0.7);
        centre * Affine3A::from_rotation_y(0.7 * strides) * centre.inverse()
    };
    let motions: [&dyn Fn(f32) -> Affine3A; 4] =
        [&|_| Affine3A::IDENTITY, &ahead, &|it| Affine3A::from_rotation_y(0.5) * ahead(2.0 + it), &round];
    for ((scale, yaw), root_motion) in
        [(180.0, 2.2), (0.01, -1.0), (1.0, 0.0), (2.0, 0.4)].into_iter().zip(motions)
    {
        let placement = Affine3A::from_scale_rotation_translation(
            Vec3::splat(scale),
            Quat::from_rotation_y(yaw),
            Vec3::splat(3.0 * scale),
        );
        let look = Variety::default().look(baked(&man, placement, root_motion));
        let own = look.clip(ClipKind::Walk).stride / stride;
        assert!((0.92..1.05).contains(&own), "a stride of {own} at a scale of {scale}");
        for (kind, phase) in
            [(ClipKind::Idle, 0.0), (ClipKind::Walk, 0.0), (ClipKind::Walk, 0.5), (ClipKind::Walk, 1.0)]
        {
            let [own, model] = [&look, &man].map(|it| transforms(&it.clip(kind).pose(phase)));
            let pairs = look.meshes[1].vertices().zip(man.meshes[1].vertices());
            let apart = pairs.map(|(a, b)| a.posed(&own).distance(b.posed(&model))).fold(0.0, f32::max);
            assert!(apart < 0.07, "{kind:?} at {phase} is off by {apart} at a scale of {scale}");
        }
        let slide = slide(&look, 1.8, 1.4, RUN_SPEED);
        assert!(slide < 0.1, "a slide of {slide} at a scale of {scale}");
        assert_eq!(look.clip(ClipKind::Run).name, "walk");
    }
}

#[test]
fn legs_are_found_by_their_shape_and_a_model_with_no_such_clip_sits() {
    let man = Figure::Man.look();
    let character = on_the_spot(&man);
    let is_leg = |limbs: &[Limb]| {
        limbs.iter().map(|it| if let Limb::Leg(foot) = it { Some(*foot) } else { None }).collect::<Vec<_>>()
    };
    assert_eq!(is_leg(&character.skeleton.limbs), is_leg(&man.skeleton.limbs));
    let [own, model] =
        [&character.clips, &man.clips].map(|clips| clips[ClipKind::Sit.among(clips).start].seat.unwrap());
    assert!(
        own.point.distance(model.point) < 0.05 && (own.depth - model.depth).abs() < 0.05,
        "{own:?}, {model:?}"
    );
}

#[test]
fn every_outfit_has_one_colour_of_each_palette_and_one_part_of_a_group_at_most() {
    let mut character = on_the_spot(&Figure::Man.look());
    for name in ["Hat", "Helmet", "Spare"] {
        character.pieces.push(Piece {
            nodes: vec![name.into()],
            is_shown: name == "Hat",
            ..character.pieces[0].clone()
        });
        character.meshes.iter_mut().for_each(|mesh| mesh.0.push(Default::default()));
    }
    let palettes = [("cloth", 3), ("Helmet", 2), ("Sleeve", 1)]
        .map(|(name, count)| (name.into(), (0..count).map(|it| [it; 3]).collect()));
    for is_required in [false, true] {
        let groups = vec![PartGroup { names: vec!["hat".into(), "Helmet".into()], is_required }];
        let mut variety = Variety { palettes: palettes.to_vec(), groups };
        let problems = variety.keep_to(&character.pieces);
        assert!(
            problems.len() == 1 && problems[0].contains("Sleeve") && problems[0].contains("Cloth, Hat"),
            "{problems:?}"
        );
        let look = variety.look(character.clone());
        let rows: HashSet<_> = look.palette.colors.chunks(look.palette.paints).take(OUTFITS).collect();
        assert_eq!((look.finishes.len(), rows.len()), (1, 3 * (4 - usize::from(is_required))));
        assert!(rows.iter().all(|row| row[2][3] == 0 || row[3][3] == 0));
    }
}

#[test]
fn a_stored_character_comes_back_whole_or_not_at_all() {
    let character = on_the_spot(&Figure::Man.look());
    let bytes = store::write(&character);
    assert!(store::read(&bytes).is_ok_and(|read| read == character));
    let changed = |at: usize| {
        let mut bytes = bytes.clone();
        bytes[at] ^= 0x10;
        store::read(&bytes).err()
    };
    assert_eq!(changed(11), Some(Unreadable::Newer));
    for at in [0, 20, bytes.len() / 2, bytes.len() - 1] {
        assert_eq!(
            [changed(at), store::read(&bytes[..at + 1 - usize::from(at > 0)]).err()],
            [const { Some(Unreadable::Damaged) }; 2]
        );
    }
}
