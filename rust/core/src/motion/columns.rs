//! What others see of each person: one array for each field, in the order of the grid's cells.

use std::collections::TryReserveError;

use fearless_simd::{f32x8, prelude::*};
use glam::Vec2;

use super::{Slot, Walker};
use crate::base::memory;

/// People that the kernel reads at once. The columns are padded by as many.
pub(crate) const LANES: usize = 8;
const FIELDS: usize = 10;
/// The x of someone who has gone.
const NOWHERE: f32 = 1e9;

#[derive(Clone, Default)]
pub(super) struct Columns {
    /// In the order in which [`write`] has them.
    fields: [Vec<f32>; FIELDS],
    pub slots: Vec<Slot>,
}

/// The columns of some consecutive slots.
pub(super) type Part<'a> = ([&'a mut [f32]; FIELDS], &'a mut [Slot]);

impl Columns {
    pub fn resize(&mut self, people: usize) {
        self.fields.iter_mut().for_each(|field| field.resize(people + LANES, 0.0));
        self.slots.resize(people, Slot::VACANT);
    }

    pub fn reserve(&mut self, people: usize) -> Result<(), TryReserveError> {
        self.fields.iter_mut().try_for_each(|field| memory::reserve(field, people + LANES))?;
        memory::reserve(&mut self.slots, people)
    }

    pub fn all(&mut self) -> Part<'_> {
        let people = self.slots.len();
        (self.fields.each_mut().map(|field| &mut field[..people]), &mut self.slots)
    }

    /// Everyone's x, y and z.
    pub fn positions(&self) -> [&[f32]; 3] {
        [0, 1, 2].map(|field| &self.fields[field][..self.slots.len()])
    }

    /// The x and z of everyone's heading, which is zero for those who stand.
    pub fn headings(&self) -> [&[f32]; 2] {
        [3, 4].map(|field| &self.fields[field][..self.slots.len()])
    }

    /// Everyone's [`Walker::kin`].
    pub fn kins(&self) -> &[f32] {
        &self.fields[9][..self.slots.len()]
    }

    /// The fields, cut to one length so that one check of an index serves for all.
    #[inline(always)]
    pub fn view(&self) -> View<'_> {
        let mut fields = [&self.fields[0][..]; FIELDS];
        for (view, field) in fields.iter_mut().zip(&self.fields) {
            *view = &field[..self.fields[0].len()];
        }
        View(fields)
    }
}

#[derive(Clone, Copy)]
pub(super) struct View<'a>([&'a [f32]; FIELDS]);

impl View<'_> {
    /// The first `N` fields of eight people from slot `first` on.
    #[inline(always)]
    pub fn packs<S: Simd, const N: usize>(&self, simd: S, first: usize) -> [f32x8<S>; N] {
        let mut packs = [f32x8::splat(simd, 0.0); N];
        for (pack, field) in packs.iter_mut().zip(self.0) {
            *pack = f32x8::from_slice(simd, &field[first..first + LANES]);
        }
        packs
    }
}

/// Those who lie have no inertia.
#[inline(always)]
pub(super) fn write((fields, slots): &mut Part, index: usize, walker: &Walker) {
    let (at, heading) = (walker.position, if walker.is_standing() { Vec2::ZERO } else { walker.heading });
    let x = if walker.is_gone { NOWHERE } else { at.x };
    let Walker { speed, radius, intent, kin, .. } = *walker;
    let values = [
        x,
        at.y,
        at.z,
        heading.x,
        heading.y,
        speed,
        radius,
        if walker.is_up() { walker.effective_inertia() } else { 0.0 },
        intent.deference,
        kin.into(),
    ];
    for (field, value) in fields.iter_mut().zip(values) {
        field[index] = value;
    }
    slots[index] = Slot::of(walker);
}
