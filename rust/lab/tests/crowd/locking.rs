//! A few seeds of `cargo lab sweep`.

use gentio_core::SteeringParams;
use gentio_lab::recording::flow;
use gentio_lab::trials::Trial;

use crate::assert_within;

#[test]
fn nobody_is_stuck_in_a_door_a_corridor_or_a_crossing() {
    for trial in Trial::SWEEP {
        for (seed, role) in [(0, "male"), (1, "adult")] {
            let times = trial.times(role, SteeringParams::default(), seed);
            assert!(times.last().is_some_and(|last| last.is_finite()), "{trial}, seed {seed}");
        }
    }
}

/// Kretz 2006, Seyfried 2009 and Liao 2014 measured 1.6 to 2.5.
#[test]
fn a_door_passes_about_two_people_a_metre_and_second() {
    for width in [0.8, 1.2, 2.4] {
        assert_within(
            flow(&Trial::Door(width).times("young", SteeringParams::default(), 1)) / width,
            1.6,
            2.6,
        );
    }
}

/// With this seed the last one is left pressed against the wall, just short of the jamb.
#[test]
fn a_corner_does_not_hold_whoever_touches_it() {
    let times = Trial::TwoWayDoor(2.0).times("adult", SteeringParams::default(), 73);
    assert_within(times[times.len() - 1], 30.0, 60.0);
}
