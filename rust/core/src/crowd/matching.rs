//! Finds the roles and zones of a save among those that the level has now.

use std::collections::{HashMap, HashSet};
use std::hash::Hash;

use glam::Vec3;

use crate::agents::{Role, RoleTable, plain};
use crate::save::records;
use crate::zones::Place;

/// Metres within which a zone that has another name is taken for the same.
const SAME_SPOT: f32 = 0.01;
/// A name that holds this was made up by the engine, and differs from run to run.
const UNNAMED: char = '@';

/// Gives each of `matches` that is still open the first of the `candidates` that has its key and is not taken.
fn pair_off<K: Eq + Hash, V: Copy + Eq + Hash>(
    matches: &mut [Option<V>],
    key: impl Fn(usize) -> Option<K>,
    candidates: impl DoubleEndedIterator<Item = (K, V)>,
) {
    let mut taken: HashSet<V> = matches.iter().flatten().copied().collect();
    let mut free = HashMap::<K, Vec<V>>::new();
    candidates.rev().for_each(|(key, value)| free.entry(key).or_default().push(value));
    for (index, found) in matches.iter_mut().enumerate().filter(|it| it.1.is_none()) {
        if let Some(values) = key(index).and_then(|key| free.get_mut(&key)) {
            *found = std::iter::from_fn(|| values.pop()).find(|&value| taken.insert(value));
        }
    }
}

/// The key of each zone's place: by name and position, then by name, then by position. Those with no name of their
/// own then pair off in order.
pub(crate) fn zones(saved: &[records::Zone], places: &[Place]) -> Vec<Option<u64>> {
    nodes(saved, &Vec::from_iter(places.iter().map(|it| (it.key, it.name.as_str(), it.position))))
}

/// The same among any nodes, each given as its key, its name and its position.
pub(crate) fn nodes(saved: &[records::Zone], places: &[(u64, &str, Vec3)]) -> Vec<Option<u64>> {
    fn name(name: &str) -> &str {
        if name.contains(UNNAMED) { "" } else { name }
    }
    let spot = |position: Vec3| (position / SAME_SPOT).round().as_ivec3();
    let mut matches = vec![None; saved.len()];
    pair_off(
        &mut matches,
        |index| Some((name(&saved[index].name), spot(saved[index].position))),
        places.iter().map(|it| ((name(it.1), spot(it.2)), it.0)),
    );
    // Those who are away may know one zone by two positions, so this match is not exclusive.
    let named: HashMap<_, _> =
        places.iter().map(|it| (name(it.1), it.0)).filter(|it| !it.0.is_empty()).collect();
    for (found, zone) in matches.iter_mut().zip(saved) {
        *found = found.or_else(|| named.get(name(&zone.name)).copied());
    }
    let by_spot = places.iter().map(|it| (spot(it.2), it.0));
    pair_off(&mut matches, |index| Some(spot(saved[index].position)), by_spot);
    let unnamed = places.iter().filter(|it| name(it.1).is_empty()).map(|it| ((), it.0));
    pair_off(&mut matches, |index| name(&saved[index].name).is_empty().then_some(()), unnamed);
    matches
}

/// The row of each role: by name, then by a former name, then as the only new one that is just like it. A role that
/// has left the table comes last.
pub(crate) fn roles(saved: &[records::Role], table: &RoleTable) -> Vec<Option<u32>> {
    let word = |name: &str| plain(name).collect::<String>();
    let present = || table.present_rows().iter().map(|&row| (table.row(row), row));
    let mut matches = vec![None; saved.len()];
    pair_off(&mut matches, |index| Some(&saved[index].name), present().map(|(role, row)| (&role.name, row)));
    let saved_word = |index: usize| Some(word(&saved[index].name));
    pair_off(&mut matches, saved_word, present().map(|(role, row)| (word(&role.name), row)));
    let former = present().flat_map(|(role, row)| role.former_names.iter().map(move |it| (word(it), row)));
    pair_off(&mut matches, saved_word, former);
    let all = (0..table.rows().len() as u32).map(|row| (word(&table.row(row).name), row));
    pair_off(&mut matches, saved_word, all);

    let taken: HashSet<_> = matches.iter().flatten().copied().collect();
    let new: Vec<_> = present().filter(|it| !taken.contains(&it.1)).collect();
    for &(role, row) in &new {
        let mut alike = (0..saved.len()).filter(|&it| matches[it].is_none() && is_alike(&saved[it], role));
        if let (Some(index), None) = (alike.next(), alike.next())
            && new.iter().filter(|it| is_alike(&saved[index], it.0)).count() == 1
        {
            matches[index] = Some(row);
        }
    }
    matches
}

fn is_alike(saved: &records::Role, role: &Role) -> bool {
    (&saved.tags, saved.color, saved.layers) == (&role.tags, role.color, role.layers)
        && saved.bodies.is_none_or(|it| it == [role.age, role.height, role.weight])
}

#[cfg(test)]
mod tests {
    use super::super::capture;
    use super::*;

    fn role(key: u64, name: &str, age: f32) -> Role {
        Role { key, name: name.into(), age: [age; 2], ..Role::default() }
    }

    #[test]
    fn a_role_is_found_by_name_by_a_former_name_or_as_the_only_one_like_it() {
        let saved = [("Guard", 1.0), ("Cook", 2.0), ("Thief", 3.0), ("Twin", 4.0), ("Ghost", 5.0)];
        let saved = saved.map(|(name, age)| capture::role(&role(0, name, age)));
        let chef = Role { former_names: vec!["cook".into()], ..role(11, "Chef", 9.0) };
        let mut table = RoleTable::default();
        table.set(&[
            role(10, "Burglar", 3.0),
            chef,
            role(12, "GUARD", 8.0),
            role(13, "A", 4.0),
            role(14, "B", 4.0),
        ]);
        let names: Vec<_> =
            roles(&saved, &table).into_iter().map(|row| Some(&*table.row(row?).name)).collect();
        assert_eq!(names, [Some("GUARD"), Some("Chef"), Some("Burglar"), None, None]);
    }

    #[test]
    fn a_zone_is_found_after_a_move_or_a_rename() {
        let zone = |name: &str, x: f32| records::Zone { name: name.into(), position: Vec3::X * x };
        let saved = [zone("Bar", 1.0), zone("Park", 2.0), zone("@Zone@7", 3.0), zone("Shop", 4.0)];
        let place = |(key, name, x): (u64, &str, f32)| Place {
            key,
            name: name.into(),
            position: Vec3::X * x,
            ..Place::default()
        };
        let places = [(1, "@Zone@9", 8.0), (2, "Garden", 2.0), (3, "Bar", 4.0)].map(place);
        assert_eq!(zones(&saved, &places), [Some(3), Some(2), Some(1), None]);
    }
}
