//! A short while of the soak's town.

use gentio_lab::churn::Churn;

#[test]
fn nobody_is_lost_or_stuck_while_everything_changes() {
    for seed in 1..=2 {
        let mut churn = Churn::new(400, seed);
        for _ in 0..60 {
            churn.go_on();
            churn.check().unwrap();
        }
        assert!(churn.visits > 100, "people came and went");
    }
}

#[test]
fn a_save_from_any_moment_resumes_bit_for_bit() {
    let (mut own, mut twin) = (Churn::new(400, 4), Churn::new(400, 4));
    for spell in 0..40 {
        let saved = own.run.world.save(&[]).unwrap();
        twin.run.world.load(&saved).unwrap();
        let [own, twin] = [&mut own, &mut twin].map(|churn| {
            churn.go_on();
            churn.run.world.ids().into_iter().map(|id| churn.run.position(id)).collect::<Vec<_>>()
        });
        assert!(own == twin, "they part in spell {spell}");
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
