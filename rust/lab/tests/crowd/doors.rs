//! More people at a door than it can take at once.

use std::collections::HashSet;

use gentio_core::{Detail, Event, Id, Place, Preset};
use gentio_lab::dense::packing;
use gentio_lab::levels::{self, at};
use gentio_lab::{Calls, Reads, Run};

const DOOR: u64 = 1;

/// A street runs along x, from z = 30 to 40. The door is at `z`, and `count` people are sent in from both sides.
fn rush(z: f32, count: usize, detail: Detail) -> (Run, Vec<Id>) {
    let mut run = Run::new(levels::streets(3, 20.0, 10.0), 1);
    run.world.set_detail(detail);
    let door = Place { key: DOOR, position: at(50.0, z), stay: [5.0, 15.0], ..Preset::Home.place() };
    run.world.set_places(vec![door]).unwrap();
    let ids = [15.0, 55.0].map(|x| run.fill("adult", [x, 31.0], [x + 30.0, 39.0], count / 2)).concat();
    run.world.visit(&ids, DOOR).unwrap();
    (run, ids)
}

#[test]
fn those_who_come_out_do_not_bar_a_door_to_a_throng() {
    for (z, detail) in [(39.8, Detail::FULL), (39.8, Detail::REDUCED), (35.0, Detail::FULL)] {
        let (mut run, ids) = rush(z, 400, detail);
        let mut densest = 0.0_f32;
        for _ in 0..70 {
            run.advance(1.0);
            densest = densest.max(packing(&run).0);
        }
        let entered = |it: &Event| if let Event::Entered(id, _) = it { Some(*id) } else { None };
        assert_eq!(run.events.iter().filter_map(entered).collect::<HashSet<_>>().len(), ids.len(), "at {z}");
        assert!(densest < 8.0, "{densest} people a square metre at {z}");
        run.advance(150.0);
        assert_eq!(run.world.visitors(DOOR).len(), 0, "at {z}");
    }
}

#[test]
fn those_who_stand_round_a_door_keep_nobody_in() {
    let (mut run, _) = rush(39.8, 10, Detail::FULL);
    while run.world.visitors(DOOR).len() < 5 {
        run.advance(0.5);
        assert!(run.time() < 60.0);
    }
    let (inside, bystanders) = (run.world.visitors(DOOR), run.fill("adult", [48.0, 37.5], [52.0, 39.5], 14));
    run.world.hold(&bystanders);
    run.advance(25.0);
    assert!(run.world.visitors(DOOR).iter().all(|it| !inside.contains(it)));
}
