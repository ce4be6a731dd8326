use gentio_core::RUN_SPEED;
use gentio_figures::bake::{Model, SampledAnimation};
use gentio_figures::built_in::Figure;
use gentio_figures::store::{self, Unreadable};
use gentio_figures::{ClipKind, Finish};
use glam::Quat;

use super::*;

/// The built-in man as a user's model: put down by `placement`, with `root_motion` strides in a loop, and with
/// its walk played at an uneven rate. Its hint of a front is wrong.
fn baked(man: &Look, placement: Affine3A, root_motion: f32) -> Look {
    let animation = |kind: ClipKind| {
        let clip = man.clip(kind);
        let frame = |step: usize| {
            let time = step as f32 / 64.0;
            let phase = time + 0.02 * (2.0 * std::f32::consts::TAU * time).sin();
            let ahead = Affine3A::from_translation(Vec3::Z * clip.stride * root_motion * phase);
            clip.pose(phase)
                .iter()
                .map(|bone| placement * ahead * bone.transform() * placement.inverse())
                .collect()
        };
        SampledAnimation { name: kind.name().into(), seconds: 1.0, frames: (0..=64).map(frame).collect() }
    };
    let mut mesh = man.meshes[1].clone();
    for vertex in &mut mesh.0[0].vertices {
        (vertex.position, vertex.paint) = (placement.transform_point3(vertex.position), 0);
    }
    let (animations, front) =
        (vec![animation(ClipKind::Idle), animation(ClipKind::Walk)], placement.transform_vector3(Vec3::X));
    let is_prop = vec![false; animations[0].frames[0].len()];
    let fitted =
        Model { mesh, finishes: vec![Finish::PLAIN], animations, front, is_prop }.fit().expect("it fits");
    let reduced = [fitted.mesh.clone(), fitted.mesh.clone()];
    fitted.finish(reduced, &[])
}

#[test]
fn any_scale_facing_and_root_motion_give_the_same_walk() {
    let man = Figure::Man.look();
    for (scale, yaw, root_motion) in [(1.0, 0.0, 0.0), (180.0, 2.2, 0.0), (0.01, -1.0, 1.0)] {
        let placement = Affine3A::from_scale_rotation_translation(
            Vec3::splat(scale),
            Quat::from_rotation_y(yaw),
            Vec3::splat(3.0 * scale),
        );
        let look = baked(&man, placement, root_motion);
        let stride = look.clip(ClipKind::Walk).stride / man.clip(ClipKind::Walk).stride;
        assert!((0.92..1.05).contains(&stride), "a stride of {stride} at a scale of {scale}");
        let pairs = look.meshes[1].vertices().zip(man.meshes[1].vertices());
        assert!(pairs.into_iter().all(|(own, model)| own.position.distance(model.position) < 0.07));
        let slide = slide(&look, 1.8, 1.4, RUN_SPEED);
        assert!(slide < 0.1, "a slide of {slide} at a scale of {scale}");
        assert_eq!(
            [ClipKind::Run, ClipKind::Sit].map(|kind| look.clip(kind).name.as_str()),
            ["walk", "idle"]
        );
    }
}

#[test]
fn a_stored_look_comes_back_whole_or_not_at_all() {
    let look = baked(&Figure::Man.look(), Affine3A::IDENTITY, 0.0);
    let bytes = store::write(&look);
    assert!(store::read(&bytes).is_ok_and(|read| read == look));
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
