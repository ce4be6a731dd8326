//! The role table as it changes during play.

use super::{Role, unknown_role};
use crate::base::Refusal;
use crate::base::validate::Validator;

/// The roles of the crowd. One that is taken out of the table keeps its row while it has people.
#[derive(Clone)]
pub(crate) struct RoleTable {
    present: Vec<Role>,
    /// The row of each present role.
    present_rows: Vec<u32>,
    rows: Vec<Role>,
}

/// What a row of a rearranged table holds.
pub(crate) enum Row {
    Own(u32),
    /// One that has left the table.
    New(Box<Role>),
}

impl Default for RoleTable {
    fn default() -> Self {
        let mut table = Self { present: Vec::new(), present_rows: Vec::new(), rows: Vec::new() };
        table.set(&[]);
        table
    }
}

impl RoleTable {
    /// Replaces the table, with the defaults if `roles` is empty, and says whether that changed it. A new role takes
    /// over the row, and so the people, of one that has left and had its name.
    pub fn set(&mut self, roles: &[Role]) -> bool {
        let validated = roles.iter().map(|role| role.validated(&mut Validator::default()));
        let roles = if roles.is_empty() { Role::defaults() } else { validated.collect() };
        if roles == self.present {
            return false;
        }
        let (mut found, mut is_taken) = (vec![None; roles.len()], vec![false; self.rows.len()]);
        let ties: [fn(&Role, &Role) -> bool; 3] = [
            |new, old| new.key == old.key,
            |new, old| new.is_named(&old.name),
            |new, old| new.was_named(&old.name),
        ];
        for is_its in ties {
            for (role, found) in roles.iter().zip(&mut found).filter(|it| it.1.is_none()) {
                *found = (0..is_taken.len()).find(|&row| !is_taken[row] && is_its(role, &self.rows[row]));
                found.iter().for_each(|&row| is_taken[row] = true);
            }
        }
        self.present_rows.clear();
        for (role, row) in roles.iter().zip(found) {
            self.present_rows.push(row.unwrap_or(self.rows.len()) as u32);
            match row {
                Some(row) => self.rows[row] = role.clone(),
                None => self.rows.push(role.clone()),
            }
        }
        self.present = roles;
        true
    }

    /// The same table with these `rows` first, and after them only the present roles that they leave out.
    pub fn arranged(&self, rows: impl Iterator<Item = Row>) -> Self {
        let (mut arranged, mut moved_to) = (Vec::new(), vec![None; self.rows.len()]);
        for row in rows.chain(self.present_rows.iter().map(|&row| Row::Own(row))) {
            match row {
                Row::Own(row) if moved_to[row as usize].is_some() => {}
                Row::Own(row) => {
                    moved_to[row as usize] = Some(arranged.len() as u32);
                    arranged.push(self.row(row).clone());
                }
                Row::New(role) => arranged.push(*role),
            }
        }
        let present_rows = self.present_rows.iter().filter_map(|&row| moved_to[row as usize]).collect();
        Self { present: self.present.clone(), present_rows, rows: arranged }
    }

    /// The same table without the roles that have left it and are not `used`, and the new row of each that stays.
    pub fn without_unused(&self, used: impl Iterator<Item = u32>) -> (Self, Vec<u32>) {
        let mut stays = vec![false; self.rows.len()];
        used.chain(self.present_rows.iter().copied()).for_each(|row| stays[row as usize] = true);
        let before =
            stays.iter().scan(0, |count, &stays| Some(std::mem::replace(count, *count + u32::from(stays))));
        let rows = (0..).zip(&stays).filter(|it| *it.1).map(|it| Row::Own(it.0));
        (self.arranged(rows), before.collect())
    }

    pub fn present(&self) -> &[Role] {
        &self.present
    }

    pub fn present_rows(&self) -> &[u32] {
        &self.present_rows
    }

    pub fn rows(&self) -> &[Role] {
        &self.rows
    }

    #[inline]
    pub fn row(&self, row: u32) -> &Role {
        &self.rows[row as usize]
    }

    /// The rows of the roles that have `word` as their name, or else as a former name, or else as a tag.
    pub fn matching(&self, word: &str) -> Result<Vec<u32>, Refusal> {
        let rows = |answers: fn(&Role, &str) -> bool| -> Vec<_> {
            self.present_rows.iter().copied().filter(|&row| answers(self.row(row), word)).collect()
        };
        let found = [Role::is_named, Role::was_named, Role::is_tagged]
            .into_iter()
            .map(rows)
            .find(|it| !it.is_empty());
        found.ok_or_else(|| Refusal::UnknownRole(unknown_role(&self.present, word).unwrap_or_default()))
    }

    /// How many of `total` people each present role gets, by largest remainder. None if no role
    /// has a share.
    pub fn split(&self, total: usize) -> Option<Vec<usize>> {
        let sum: f64 = self.present.iter().map(|role| f64::from(role.share)).sum();
        if sum == 0.0 {
            return None;
        }
        let exact: Vec<_> =
            self.present.iter().map(|role| f64::from(role.share) * total as f64 / sum).collect();
        let mut counts: Vec<_> = exact.iter().map(|&count| count as usize).collect();
        let mut order: Vec<_> = (0..counts.len()).collect();
        order.sort_by(|&a, &b| exact[b].fract().total_cmp(&exact[a].fract()));
        let left_over = total.saturating_sub(counts.iter().sum());
        for &index in order.iter().take(left_over) {
            counts[index] += 1;
        }
        Some(counts)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn table(shares: &[f32]) -> RoleTable {
        let roles: Vec<_> =
            (0..).zip(shares).map(|(key, &share)| Role { key, share, ..Role::default() }).collect();
        let mut table = RoleTable::default();
        table.set(&roles);
        table.without_unused([].into_iter()).0
    }

    #[test]
    fn shares_split_a_population_exactly() {
        assert_eq!(table(&[1.0, 1.0, 1.0]).split(100), Some(vec![34, 33, 33]));
        assert_eq!(table(&[0.1, 0.0, 0.7]).split(9), Some(vec![1, 0, 8]));
        assert_eq!(table(&[0.0, 0.0]).split(9), None);
    }

    #[test]
    fn a_removed_role_keeps_its_row() {
        let mut table = table(&[1.0, 2.0]);
        table.set(&[Role { key: 1, share: 5.0, ..Role::default() }]);
        assert_eq!((table.present_rows(), table.row(0).share, table.row(1).share), (&[1][..], 1.0, 5.0));
    }

    #[test]
    fn a_role_that_has_left_is_forgotten_with_its_last_person_or_taken_over_by_its_name() {
        let role = |key, name: &str| Role { key, name: name.into(), ..Role::default() };
        let mut table = RoleTable::default();
        table.set(&[role(20, "Guard"), role(21, "Cook")]);
        table.set(&[role(22, "Thief")]);
        let (mut table, renumbered) = table.without_unused([9].into_iter());
        assert_eq!((table.rows().len(), &*table.row(renumbered[9]).name), (2, "Cook"));
        table.set(&[role(22, "Thief"), role(23, "cook")]);
        assert_eq!(table.present_rows(), [1, 0]);
    }
}
