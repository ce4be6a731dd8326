use gentio_core::Movement;
use gentio_figures::ClipKind;
use gentio_figures::built_in::Figure;
use gentio_view::{Batch, IMPOSTOR, INSTANCE_FLOATS};

use super::*;

fn counts(batches: &[Batch<INSTANCE_FLOATS>]) -> Vec<usize> {
    batches.iter().map(|batch| batch.people().count()).collect()
}

#[test]
fn an_impostor_begins_at_a_texel_a_pixel_and_takes_over_by_degrees() {
    let look = Figure::Man.look();
    let (mut instancer, mut share, mut tier) = (instancer_of(&look), 0.0, 0);
    for pixels in (100..3000).rev().map(|tenths| tenths as f32 / 10.0) {
        instancer.fill(&[VisiblePerson { pixels, ..person(1, 1.0) }], 0.0, usize::MAX);
        let seen = &instancer.batches(0).seen;
        let finest = counts(seen).iter().position(|&count| count == 1).expect("they are drawn");
        let now = seen[IMPOSTOR].instances.first().map_or(0.0, |it| {
            if finest == IMPOSTOR { 1.0 } else { (63.0 - (bits(it)[3] & 127) as f32) / 63.0 }
        });
        assert_eq!(now > 0.0, pixels < look.impostor.reels[0].density, "at {pixels} pixels");
        assert!((0.0..0.05).contains(&(now - share)) && (tier..=tier + 1).contains(&finest));
        (share, tier) = (now, finest);
    }
    assert_eq!((share, tier), (1.0, IMPOSTOR));
}

#[test]
fn clips_that_lie_do_not_widen_or_blur_the_cards_of_those_who_walk() {
    let look = Figure::Man.look();
    let reel = |name: &str| look.impostor.reels[look.clips.iter().position(|it| it.name == name).unwrap()];
    let walk = reel(&look.clip(ClipKind::Walk).name);
    let widest = look.impostor.reels.iter().map(|it| it.extent().x).fold(0.0, f32::max);
    assert!(widest > 0.5 && walk.extent().x < 0.35 && walk.extent().y < 0.6, "{walk:?}, {widest}");
    assert_eq!(walk.density, 44.0);
}

#[test]
fn tiny_people_still_walk_run_and_stand() {
    let (mut instancer, table) = (instancer_of(&Figure::Man.look()), ClipTable::of_figure(Figure::Man));
    let walk = table.walk_of(1, None) as u8;
    let mut tiny = Movement::ALL.map(|movement| VisiblePerson {
        pixels: 3.0,
        movement,
        walk,
        ..person(movement as i64, 1.8)
    });
    let [before, after] = [5.0, 5.1].map(|time| {
        tiny[1].odometer.add(Movement::Walk, 0.14);
        instancer.fill(&tiny, time, 0);
        instancer.batches(0).seen[IMPOSTOR].instances.clone()
    });
    assert_eq!(
        after.iter().map(|it| table.kind_of(Playback::read(it).clips[0].clip).unwrap()).collect::<Vec<_>>(),
        [ClipKind::Idle, ClipKind::Walk, ClipKind::Run]
    );
    assert!(
        (0.05..0.15).contains(
            &(Playback::read(&after[1]).clips[0].phase - Playback::read(&before[1]).clips[0].phase)
                .rem_euclid(1.0)
        )
    );
}

#[test]
fn the_budget_holds_in_a_crush_and_detail_comes_back_after_it() {
    const BUDGET: usize = 100_000;
    let look = Figure::Man.look();
    let mut instancer = instancer_of(&look);
    let crush: Vec<_> = (1..3000)
        .map(|id| VisiblePerson { pixels: 2000.0 / (id as f32).sqrt(), ..person(id, 1.8) })
        .collect();
    instancer.fill(&crush, 0.0, BUDGET);
    let cost = |batches: &[Batch<INSTANCE_FLOATS>]| {
        counts(batches).iter().zip(&look.meshes).map(|(count, mesh)| count * mesh.triangles()).sum::<usize>()
    };
    let batches = instancer.batches(0);
    let spent = cost(&batches.seen) + 4 * cost(&batches.shadows);
    assert!((BUDGET * 8 / 10..=BUDGET).contains(&spent), "{spent}");
    assert_eq!(counts(&batches.shadows).iter().sum::<usize>(), crush.len());

    for _ in 0..20 {
        instancer.fill(&crush[100..101], 0.0, BUDGET);
    }
    assert!(!instancer.budget.is_easing);
    assert_eq!(counts(&instancer.batches(0).seen), [1, 0, 0, 0]);
}
