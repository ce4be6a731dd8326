//! Gentío's side.

use gentio_core::{Clustering, Detail, Stage};
use gentio_lab::scenes::{Scene, Staged};
use gentio_lab::{Calls, Reads, Run, TICK};

use crate::case::{Case, Figures, Runner, resident};

const TICKS: usize = 300;
const ORDERS: usize = 10_000;

pub fn measure(case: Case) -> Figures {
    let before = resident();
    let Staged { mut run, camera, .. } = case.scene.stage(case.people, 1);
    let clusters = Detail { clustering: Clustering::Always, longest_step: 0.0, ..Detail::REDUCED };
    run.world.set_detail(match case.runner {
        Runner::Lod | Runner::Orders => Detail::REDUCED,
        Runner::TickRate => Detail { clustering: Clustering::Never, ..Detail::REDUCED },
        Runner::Clusters => clusters,
        Runner::RebuiltClusters => Detail { rebuilds_clusters: true, ..clusters },
        _ => Detail::FULL,
    });
    if matches!(case.runner, Runner::Lod | Runner::Orders) {
        run.world.set_viewpoints(&[camera]);
    }
    run.world.set_plain_vectors(case.runner == Runner::PlainVectors);
    run.world.set_threads(case.threads);
    // A city takes a while to find its routes and fill its places.
    run.advance(if case.scene == Scene::City { 30.0 } else { 2.0 });
    run.events = Vec::new();
    let mut figures = time(&mut run, if case.people > 100_000 { TICKS / 2 } else { TICKS });
    figures.bytes_per_person =
        resident().zip(before).map(|(now, before)| (now - before) / case.people as f64);
    figures.share_in_clusters = run.world.snapshot().census().clustered as f64 / case.people as f64;
    if matches!(case.runner, Runner::Orders | Runner::FullOrders) {
        return Figures { usual: figures.mean, ..order(&mut run) };
    }
    figures
}

fn time(run: &mut Run, ticks: usize) -> Figures {
    let (mut stages, mut steps, mut decisions) = (vec![0.0; Stage::ALL.len()], 0.0, 0.0);
    let figures = Figures::time(ticks, || {
        run.advance(TICK);
        run.events.clear();
        let profile = run.world.snapshot().profile();
        steps += profile.steps as f64 / ticks as f64;
        decisions += profile.decisions as f64 / ticks as f64;
        stages
            .iter_mut()
            .zip(profile.times)
            .for_each(|(sum, time)| *sum += time.as_secs_f64() * 1000.0 / ticks as f64);
    });
    Figures { stages, steps, decisions, ..figures }
}

/// Sends people to where others are, who were placed at random.
fn order(run: &mut Run) -> Figures {
    let all = run.world.ids();
    let ids = &all[..ORDERS.min(all.len())];
    let targets: Vec<_> = all.iter().rev().take(ids.len()).map(|&id| run.position(id)).collect();
    run.world.send_each(ids, &targets).expect("the targets are in range");
    let (began, mut ticks) = (run.time(), Vec::new());
    while ticks.len() < 90
        || run.world.snapshot().census().awaited_routes > ids.len() / 100 && ticks.len() < 10 * TICKS
    {
        ticks.push(time(run, 1).mean);
    }
    Figures { under_way: (run.time() - began).into(), ..Figures::of(ticks) }
}
