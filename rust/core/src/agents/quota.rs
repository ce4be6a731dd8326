//! Who goes and how many come when the population changes.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::base::Id;

#[derive(Clone, Copy)]
pub(crate) struct Resident {
    pub id: Id,
    /// A row of the role table.
    pub role: u32,
    /// Whether they go only when nobody else is left.
    pub is_spared: bool,
    /// Whether a camera sees them.
    pub is_seen: bool,
}

/// Those who go, and how many each role lacks, for the roles to have the `wanted` numbers. Where the spared are more
/// than their role's number, the other roles make up for it. So they do for the seen, unless some of those must go.
/// The newest go first.
pub(crate) fn changes(mut residents: Vec<Resident>, wanted: Vec<usize>) -> (Vec<Id>, Vec<usize>) {
    let total: usize = wanted.iter().sum();
    residents.sort_unstable_by_key(|it| (!it.is_spared, !it.is_seen, it.id));
    let keeps_seen = residents.get(total).is_none_or(|it| !it.is_seen);
    let mut spared = vec![0; wanted.len()];
    residents
        .iter()
        .take(total)
        .filter(|it| it.is_spared || it.is_seen && keeps_seen)
        .for_each(|it| spared[it.role as usize] += 1);

    let mut room: Vec<_> = wanted.iter().zip(&spared).map(|(&wanted, &spared)| wanted.max(spared)).collect();
    let mut slack: BinaryHeap<_> = (0..room.len()).map(|role| (room[role] - spared[role], role)).collect();
    for _ in total..room.iter().sum() {
        if let Some(mut most) = slack.peek_mut() {
            most.0 -= 1;
            room[most.1] -= 1;
        }
    }
    residents.retain(|it| match &mut room[it.role as usize] {
        0 => true,
        room => {
            *room -= 1;
            false
        }
    });
    residents.sort_unstable_by_key(|it| (it.role, Reverse(it.id)));
    (residents.into_iter().map(|it| it.id).collect(), room)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Ids 0 to 3 are of the first role, and 4 to 7 of the second.
    fn residents(spared: &[Id]) -> Vec<Resident> {
        (0..8)
            .map(|id| Resident { is_seen: false, id, role: id as u32 / 4, is_spared: spared.contains(&id) })
            .collect()
    }

    #[test]
    fn the_newest_of_each_role_go_unless_they_are_spared() {
        assert_eq!(changes(residents(&[]), vec![2, 6]), (vec![3, 2], vec![0, 2]));
        assert_eq!(changes(residents(&[3]), vec![2, 2]), (vec![2, 1, 7, 6], vec![0, 0]));
    }

    #[test]
    fn other_roles_make_up_for_the_spared_who_go_last_of_all() {
        assert_eq!(changes(residents(&[1, 2, 3]), vec![2, 2]), (vec![0, 7, 6, 5], vec![0, 0]));
        assert_eq!(changes(residents(&[1, 2, 3]), vec![1, 1]), (vec![3, 0, 7, 6, 5, 4], vec![0, 0]));
    }
}
