//! A short while of the soak's town.

use gentio_core::{Detail, Place};
use gentio_lab::churn::{Churn, OPEN};
use gentio_lab::levels::{self, at};
use gentio_lab::{Calls, Reads, Run};

#[test]
fn nobody_is_lost_or_stuck_while_everything_changes() {
    for seed in 1..=2 {
        let mut churn = Churn::new(400, seed);
        let mut go_on = |spells: u32| {
            for _ in 0..spells {
                churn.go_on();
                churn.check().unwrap();
            }
            churn.run.world.ids()
        };
        let (before, after) = (go_on(OPEN.start), go_on(OPEN.len() as u32));
        let stayed = before.iter().filter(|id| after.contains(id)).count();
        assert!(
            stayed < before.len() / 2 && after.len() > before.len() / 2,
            "the open world has kept {stayed}, and has {}",
            after.len()
        );
        go_on(5);
        assert!(churn.visits > 100, "people came and went");
    }
}

/// In this town's fifth minute, streams of a thousand people meet at one junction.
#[test]
fn streams_that_lock_in_a_junction_come_apart() {
    let mut churn = Churn::new(5000, 1);
    for _ in 0..30 {
        churn.go_on();
        churn.check().unwrap();
    }
}

/// Two places that everyone likes and nobody stays at keep two streams running against each other in one street.
#[test]
fn streams_that_never_stop_coming_feed_no_standing_crush() {
    let mut run = Run::new(levels::streets(4, 20.0, 10.0), 2);
    run.world.set_detail(Detail::REDUCED);
    let place = |(key, x)| Place {
        key,
        position: at(x, 65.0),
        interests: ["child", "young", "adult", "elderly"].map(|role| (role.into(), 1.0)).into(),
        capacity: 80,
        stay: [2.0, 6.0],
        ..Place::default()
    };
    run.world.set_places([(1, 20.0), (2, 110.0)].map(place).into()).unwrap();
    run.world.set_population(3000).unwrap();
    let mut held = 0;
    for _ in 0..20 {
        let is_on_the_way =
            |run: &Run, id| ["wandering", "approaching"].contains(&run.world.person(id).unwrap().state);
        let mut still = run.world.ids().into_iter().map(|id| (id, run.position(id))).collect::<Vec<_>>();
        for _ in 0..3 {
            run.advance(10.0);
            still.retain(|&(id, from)| is_on_the_way(&run, id) && run.position(id).distance(from) < 1.0);
        }
        held += still.len();
    }
    assert!(held < 30, "{held} times someone got nowhere in half a minute");
}
