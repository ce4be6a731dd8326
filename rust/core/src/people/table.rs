//! The role table as it changes during play.

use std::collections::HashMap;

use super::Role;
use super::role::plain;
use crate::mend::Mender;

/// Every role that the crowd has had. A role that is taken out of the table keeps its row, for
/// the people who were drawn from it.
#[derive(Clone)]
pub(crate) struct RoleTable {
    present: Vec<Role>,
    /// The row of each present role.
    present_rows: Vec<u32>,
    rows: Vec<Role>,
}

impl Default for RoleTable {
    fn default() -> Self {
        let mut table = Self { present: Vec::new(), present_rows: Vec::new(), rows: Vec::new() };
        table.set(&[], false);
        table
    }
}

impl RoleTable {
    /// Replaces the table, with the defaults if `roles` is empty, and says whether that changed it.
    pub fn set(&mut self, roles: &[Role], keep_rows: bool) -> bool {
        let mended = roles.iter().map(|role| role.mended(&mut Mender::default()));
        let roles = if roles.is_empty() { Role::defaults() } else { mended.collect() };
        if roles == self.present {
            return false;
        }
        if !keep_rows {
            self.rows.clear();
        }
        self.present_rows.clear();
        for role in &roles {
            let is_its = |&row: &u32| self.row(row).key == role.key && !self.present_rows.contains(&row);
            let row = (0..self.rows.len() as u32).find(is_its).unwrap_or(self.rows.len() as u32);
            self.rows.resize(self.rows.len().max(row as usize + 1), Role::default());
            self.rows[row as usize] = role.clone();
            self.present_rows.push(row);
        }
        self.present = roles;
        true
    }

    /// For each of `roles`, the row that has its name. If there is none, it gets one as a role that has left.
    pub fn adopt(&mut self, roles: impl Iterator<Item = Role>) -> Vec<u32> {
        let name = |role: &Role| plain(&role.name).collect::<String>();
        let rows = self.present_rows.iter().copied().chain(0..self.rows.len() as u32);
        let mut named: HashMap<_, _> = rows.rev().map(|row| (name(self.row(row)), row)).collect();
        let row_of = |role: Role| {
            *named.entry(name(&role)).or_insert_with(|| {
                self.rows.push(Role { key: u64::MAX, ..role });
                self.rows.len() as u32 - 1
            })
        };
        roles.map(row_of).collect()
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

    /// The rows of the roles that have `word` as their name, or else as a tag.
    pub fn matching(&self, word: &str) -> Vec<u32> {
        let rows = || self.present_rows.iter().copied();
        let named: Vec<_> = rows().filter(|&row| self.row(row).is_named(word)).collect();
        if named.is_empty() { rows().filter(|&row| self.row(row).is_tagged(word)).collect() } else { named }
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
        table.set(&roles, false);
        table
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
        table.set(&[Role { key: 1, share: 5.0, ..Role::default() }], true);
        assert_eq!((table.present_rows(), table.row(0).share, table.row(1).share), (&[1][..], 1.0, 5.0));
    }

    #[test]
    fn a_great_many_roles_are_adopted_by_name_in_any_letter_case() {
        let named = |name: String| Role { name, ..Role::default() };
        let mut table = RoleTable::default();
        let (known, first) = (table.rows().len() as u32, table.row(0).name.to_uppercase());
        let rows = table.adopt((0..100_000).map(|it| named(format!("Role{it}"))));
        assert!(rows.into_iter().eq(known..known + 100_000));
        assert_eq!(table.adopt([first, " ROLE7".into()].into_iter().map(named)), [0, known + 7]);
    }
}
