//! Many short lists in one allocation.

use std::ops::Index;

/// A fixed list of items for each key from 0 up.
#[derive(Debug, serde::Serialize)]
pub(crate) struct Lists<T> {
    starts: Vec<u32>,
    items: Vec<T>,
}

impl<T> Lists<T> {
    /// Groups `pairs` by key. Items of one key keep their order.
    pub fn new(keys: usize, mut pairs: Vec<(u32, T)>) -> Self {
        pairs.sort_by_key(|pair| pair.0);
        let mut starts = vec![0; keys + 1];
        for (key, _) in &pairs {
            starts[*key as usize + 1] += 1;
        }
        for key in 0..keys {
            starts[key + 1] += starts[key];
        }
        let items = pairs.into_iter().map(|pair| pair.1).collect();
        Self { starts, items }
    }

    /// With nothing for each of so many keys.
    pub fn empty(keys: usize) -> Self {
        Self::new(keys, Vec::new())
    }

    /// How many items there are in all.
    pub fn len(&self) -> usize {
        self.items.len()
    }

    pub fn items_mut(&mut self) -> &mut [T] {
        &mut self.items
    }
}

impl<T> Default for Lists<T> {
    fn default() -> Self {
        Self::empty(0)
    }
}

impl<T> Index<u32> for Lists<T> {
    type Output = [T];

    #[inline]
    fn index(&self, key: u32) -> &[T] {
        let key = key as usize;
        &self.items[self.starts[key] as usize..self.starts[key + 1] as usize]
    }
}
