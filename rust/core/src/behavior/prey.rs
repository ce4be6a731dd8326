//! The kinds of people who are hunted, and where they are.

use glam::{IVec3, Vec3};
use rstar::RTree;
use rstar::primitives::GeomWithData;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::Record;
use crate::agents::{RoleTable, Walker, is_same_word, plain};
use crate::base::{Id, limits};

/// Metres across a cell, of which one person stands for all. Cells are doubled until no more than so many hold anyone.
const CELL: f32 = 3.0;
const MOST_CELLS: usize = 2048;

/// Someone, and the row that they had.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Target {
    pub id: Id,
    pub row: u32,
}

/// Where some of a kind were at the last look, which a checkpoint keeps.
pub(crate) type Sightings = Vec<(Vec3, Target)>;

/// The people of the roles with one name or tag.
pub(crate) struct PreyKind {
    pub word: String,
    /// Not counting those who are away.
    pub hunters: u32,
    /// By the row of a role.
    roles: Vec<bool>,
    sightings: Option<Sightings>,
    tree: RTree<GeomWithData<[f32; 3], Target>>,
}

impl PreyKind {
    #[inline]
    pub fn has(&self, kin: u16) -> bool {
        self.roles.get(usize::from(kin)).is_some_and(|&it| it)
    }

    /// Some from all over, the nearest to `point` first. They may have died or gone since.
    pub fn nearest(&self, point: Vec3) -> impl Iterator<Item = Target> {
        self.tree.nearest_neighbor_iter(point.to_array()).map(|it| it.data)
    }

    /// None until the first look.
    pub fn sightings(&self) -> Option<&Sightings> {
        self.sightings.as_ref()
    }

    pub fn set_sightings(&mut self, sightings: Option<Sightings>) {
        let placed = sightings.iter().flatten().map(|it| GeomWithData::new(it.0.to_array(), it.1));
        (self.tree, self.sightings) = (RTree::bulk_load(placed.collect()), sightings);
    }

    pub fn look(&mut self, walkers: &[Walker], records: &[Record]) {
        let sample = |size: f32| {
            let (mut cells, mut last, mut found) = (FxHashSet::default(), IVec3::MAX, Vec::new());
            for walker in walkers.iter().filter(|it| self.has(it.kin) && it.is_alive()) {
                let cell = (walker.position / Vec3::new(size, CELL.max(size / 8.0), size)).floor().as_ivec3();
                if std::mem::replace(&mut last, cell) != cell && cells.insert(cell) {
                    found.push(walker);
                }
                if found.len() > MOST_CELLS {
                    return None;
                }
            }
            Some(found)
        };
        let found = std::iter::successors(Some(CELL), |size| Some(2.0 * size)).find_map(sample);
        let sighting =
            |it: &Walker| (it.position, Target { id: records[it.row as usize].who.id, row: it.row });
        self.set_sightings(Some(found.into_iter().flatten().map(sighting).collect()));
    }

    fn follow_roles(&mut self, table: &RoleTable) {
        let matching = table.matching(&self.word).unwrap_or_default();
        let has_left = |row: u32| !table.present_rows().contains(&row);
        let answers = |row: u32| table.row(row).is_named(&self.word) || table.row(row).is_tagged(&self.word);
        self.roles = (0..table.rows().len() as u32)
            .map(|row| matching.contains(&row) || has_left(row) && answers(row))
            .collect();
    }
}

/// Each keeps its number.
#[derive(Default)]
pub(crate) struct PreyKinds(pub Vec<PreyKind>);

impl PreyKinds {
    pub fn named(words: &[String], table: &RoleTable) -> Self {
        let mut kinds = Self::default();
        words.iter().for_each(|word| kinds.add(word, table));
        kinds
    }

    /// The number of the one with this word, which is added if need be. None past the limit.
    pub fn number_of(&mut self, word: &str, table: &RoleTable) -> Option<u32> {
        let number = self.0.iter().position(|it| is_same_word(&it.word, word)).unwrap_or(self.0.len());
        if number == self.0.len() && number < limits::PREY {
            self.add(word, table);
        }
        (number < self.0.len()).then_some(number as u32)
    }

    pub fn follow_roles(&mut self, table: &RoleTable) {
        self.0.iter_mut().for_each(|kind| kind.follow_roles(table));
    }

    fn add(&mut self, word: &str, table: &RoleTable) {
        let mut kind = PreyKind {
            word: plain(word).collect(),
            hunters: 0,
            roles: Vec::new(),
            sightings: None,
            tree: RTree::new(),
        };
        kind.follow_roles(table);
        self.0.push(kind);
    }
}
