//! Walks on levels that are drawn at random, against an oracle that shares no code with the core.

use gentio_lab::judged::{Tally, Trial};

const LEVELS: u64 = 24;

#[test]
fn orders_on_generated_levels_end_as_the_oracle_says_by_short_routes() {
    let (mut tally, mut notes) = (Tally::default(), String::new());
    for seed in 0..LEVELS {
        for (index, attempt) in Trial::generated(seed).unwrap().attempts.iter().enumerate() {
            tally.add(attempt);
            if !attempt.faults.is_empty() || attempt.is_roundabout() {
                notes += &format!("seed {seed} walk {index}: {attempt}\n");
            }
        }
    }
    assert!(tally.passes(), "{notes}{tally}See a level with `cargo lab levels --draw SEED`");
}
