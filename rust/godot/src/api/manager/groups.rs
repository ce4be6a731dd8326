//! The methods of groups.

use gentio_core::{Formation, GroupChange};
use godot::prelude::*;

use super::{CrowdManager, NOBODY};

#[godot_api(secondary)]
impl CrowdManager {
    /// Up to five walk abreast, and more as a ragged cloud.
    #[constant]
    pub const FORMATION_LOOSE: i32 = 0;
    /// A square, with the leader in the middle of the front.
    #[constant]
    pub const FORMATION_SQUARE: i32 = 1;
    /// A disc.
    #[constant]
    pub const FORMATION_CIRCLE: i32 = 2;
    /// A triangle, with the leader at the tip.
    #[constant]
    pub const FORMATION_DELTA: i32 = 3;
    /// An egg, twice as long as it is wide.
    #[constant]
    pub const FORMATION_OVOID: i32 = 4;

    /// Makes a group of up to 2,000 in one of the `FORMATION_` constants, and returns its id, or -1. The first
    /// leads. Sending the leader moves it as one, and a member who is sent without the leader leaves it.
    #[func]
    fn form_group(&mut self, ids: PackedInt64Array, #[opt(default = 0)] formation: i64) -> i64 {
        self.crowd.follow_shift();
        let Some(formation) = self.checked("form_group", formation_of(formation)) else { return NOBODY };
        self.crowd.proxies.behaviors.note(ids.as_slice(), false);
        match self.crowd.runner.apply(GroupChange::Form(ids.to_vec(), formation)) {
            Err(gentio_core::Refusal::Nobody) if !ids.is_empty() => NOBODY,
            outcome => self.checked("form_group", outcome).map_or(NOBODY, |reply| reply[0]),
        }
    }

    /// The groups interleave into their common formation, else a square, under the leader of `a`. Returns the id
    /// of the group that goes on, or -1.
    #[func]
    fn merge_groups(&mut self, a: i64, b: i64) -> i64 {
        let outcome = self.crowd.runner.apply(GroupChange::Merge(a, b));
        self.checked("merge_groups", outcome).and_then(|reply| reply.first().copied()).unwrap_or(NOBODY)
    }

    /// The leader comes first. Empty for a group that has ended.
    #[func]
    fn get_group_members(&self, group: i64) -> PackedInt64Array {
        self.snapshot().people().group_members(group).into()
    }

    /// The group gathers into one of the `FORMATION_` constants, and goes on.
    #[func]
    fn set_formation(&mut self, group: i64, formation: i64) {
        if let Some(formation) = self.checked("set_formation", formation_of(formation)) {
            self.crowd.runner.submit(GroupChange::SetFormation(group, formation));
        }
    }

    /// Ends a group. Those who were sent along with its leader go on by themselves.
    #[func]
    fn disband_group(&mut self, group: i64) {
        self.crowd.runner.submit(GroupChange::Disband(group));
    }
}

fn formation_of(constant: i64) -> Result<Formation, String> {
    let found = usize::try_from(constant).ok().and_then(|at| Formation::ALL.get(at).copied());
    found.ok_or_else(|| format!("formation is {constant}. Pass one of the FORMATION_ constants"))
}
