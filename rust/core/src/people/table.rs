//! The role table as it changes during play.

use super::Role;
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

    /// The row of the role that has the name of `role`. If there is none, it gets one as a role that has left.
    pub fn adopt(&mut self, role: Role) -> u32 {
        let mut rows = self.present_rows.iter().copied().chain(0..self.rows.len() as u32);
        rows.find(|&row| self.row(row).is_named(&role.name)).unwrap_or_else(|| {
            self.rows.push(Role { key: u64::MAX, ..role });
            self.rows.len() as u32 - 1
        })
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
}
