//! What a role table will come to, before anyone is placed.

use super::{Body, Role, RoleTable, Traits};
use crate::base::random::{self, Purpose};

/// Bodies that are drawn of each role.
const SAMPLE: u64 = 400;

/// One role's part of a population.
#[derive(Clone, Debug)]
pub struct Forecast {
    pub count: usize,
    /// The preferred speeds of a sample of its people, in m/s, from the slowest up.
    pub speeds: Vec<f32>,
}

impl Forecast {
    /// One for each of `roles`, or of the default roles if there are none.
    pub fn of(roles: &[Role], population: usize) -> Vec<Self> {
        let mut table = RoleTable::default();
        table.set(roles);
        let counts = table.split(population).unwrap_or_else(|| vec![0; table.present().len()]);
        let forecast = |(role, count): (&Role, usize)| {
            let body =
                |nth| Body::draw(role, Traits::default(), &mut random::keyed(0, nth, Purpose::Body, 0));
            let mut speeds: Vec<_> = (0..SAMPLE).map(|nth| body(nth).preferred_speed).collect();
            speeds.sort_by(f32::total_cmp);
            Self { count, speeds }
        };
        table.present().iter().zip(counts).map(forecast).collect()
    }
}
