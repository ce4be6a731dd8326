//! Gives people another role.

use rand::RngExt;

use super::{ground, population, routines};
use crate::agents::{Companionship, RoleTable, Sex};
use crate::base::random::{self, Purpose};
use crate::base::{Id, Refusal};
use crate::crowd::{Crowd, placing, tasks};
use crate::scenery::Scenery;

pub(super) fn set_role(ids: &[Id], word: &str, crowd: &mut Crowd, scenery: &Scenery) -> Result<(), Refusal> {
    let (table, seed) = (scenery.roles(), crowd.seed);
    let rows = table.matching(word)?;
    let choose = |held: u32, number: u64, sex: Sex| match rows.contains(&held) {
        true => held,
        false => suiting(&rows, sex, table, &mut random::keyed(seed, number, Purpose::Role, 1)),
    };
    let is_pet = |role: u32| table.row(role).companionship == Companionship::Pet;
    crowd.away.edit(ids, |it| {
        it.role = choose(it.role, it.number, if it.body.is_female { Sex::Female } else { Sex::Male });
        it.is_pet = is_pet(it.role);
    });
    crowd.for_each(ids, |crowd, row| {
        let who = crowd.roster[row].who;
        let role = choose(who.role, who.number, who.body.sex);
        crowd.roster.set_role(row, role);
        crowd.roster[row].who.is_pet = is_pet(role);
        placing::give_steering(crowd, table, row);
        if scenery.is_started() {
            ground::follow_layers_of(crowd, scenery, row);
            tasks::follow_response(crowd, scenery, row);
        }
    });
    routines::follow_roles(ids, crowd, scenery);
    Ok(())
}

/// One of `rows`, and one for their sex if there is any.
fn suiting(rows: &[u32], sex: Sex, table: &RoleTable, random: &mut impl RngExt) -> u32 {
    let suited: Vec<_> =
        rows.iter().copied().filter(|&row| table.row(row).sex.is_none_or(|it| it == sex)).collect();
    population::draw_role_with(if suited.is_empty() { rows } else { &suited }, table, random)
}
