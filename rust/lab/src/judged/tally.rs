//! Counts how walks went.

use std::collections::BTreeMap;
use std::fmt;

use gentio_core::Outcome;
use gentio_oracle::Verdict;

use super::attempt::LONGEST_RATIO;
use super::{Attempt, Fault};

/// The share of routes that may be longer than `LONGEST_RATIO` allows.
const ROUNDABOUT_SHARE: f32 = 0.01;

#[derive(Default)]
pub struct Tally {
    /// How many walks had each verdict, and how many of those arrived.
    verdicts: BTreeMap<Verdict, [usize; 2]>,
    faults: BTreeMap<Fault, usize>,
    /// Sorted.
    ratios: Vec<f32>,
}

impl Tally {
    pub fn add(&mut self, attempt: &Attempt) {
        let [all, arrived] = self.verdicts.entry(attempt.walk.verdict).or_default();
        *all += 1;
        *arrived += usize::from(attempt.outcome == Some(Outcome::Arrived));
        attempt.faults.iter().for_each(|it| *self.faults.entry(it.0).or_default() += 1);
        if let Some(ratio) = attempt.ratio {
            self.ratios.insert(self.ratios.partition_point(|&it| it < ratio), ratio);
        }
    }

    /// Whether no walk had a fault, and 99% of the routes were within 10% of the shortest.
    pub fn passes(&self) -> bool {
        self.faults.is_empty() && self.roundabout() as f32 <= ROUNDABOUT_SHARE * self.ratios.len() as f32
    }

    fn roundabout(&self) -> usize {
        self.ratios.iter().filter(|&&it| it > LONGEST_RATIO).count()
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let walks: usize = self.verdicts.values().map(|it| it[0]).sum();
        let percent = |part: usize, whole: usize| 100.0 * part as f32 / whole as f32;
        writeln!(out, "  {walks} walks")?;
        for (verdict, &[all, arrived]) in &self.verdicts {
            writeln!(out, "  {verdict:?}: {all} ({:.1}%), of which {arrived} arrived", percent(all, walks))?;
        }
        writeln!(out, "  faults: {:?}", self.faults)?;
        if let Some(last) = self.ratios.len().checked_sub(1) {
            let [least, median, ninth, nearly_all, most] =
                [0, 50, 90, 99, 100].map(|it| self.ratios[last * it / 100]);
            writeln!(
                out,
                "  walked over shortest: least {least:.3}, median {median:.3}, 90% {ninth:.3}, 99% {nearly_all:.3}, most {most:.3}"
            )?;
            let within = self.ratios.len() - self.roundabout();
            writeln!(out, "  within 10%: {within} of {} ({:.2}%)", last + 1, percent(within, last + 1))?;
        }
        Ok(())
    }
}
