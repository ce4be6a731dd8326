//! The ground that a crowd starts on.

use crate::base::threads;
use crate::nav::level::Access;
use crate::nav::{Heritage, Networks, Stepwise};

/// With no threads it comes untiled. The start then does whatever [`Self::step`] has not.
pub struct FirstGround {
    networks: Box<Networks>,
    heritage: Heritage,
    /// The tiling, and the access of each role.
    rest: Option<Box<(Stepwise, Vec<Access>)>>,
}

impl FirstGround {
    pub(super) fn new(mut networks: Networks, heritage: Heritage, accesses: Vec<Access>) -> Self {
        let rest = if threads::are_allowed() {
            networks.serve(accesses);
            None
        } else {
            Some(Box::new((Stepwise::new(networks.first_job(&accesses)), accesses)))
        };
        Self { networks: Box::new(networks), heritage, rest }
    }

    /// Does a little of what is left. Says whether there was any.
    pub fn step(&mut self) -> bool {
        self.rest.as_mut().is_some_and(|rest| rest.0.step()) || self.finish()
    }

    pub(super) fn into_parts(mut self) -> (Networks, Heritage) {
        self.finish();
        (*self.networks, self.heritage)
    }

    fn finish(&mut self) -> bool {
        self.rest.take().map(|rest| self.networks.serve_from(rest.0.finish(), rest.1)).is_some()
    }
}
