//! Finds out beforehand whether large work fits in memory, as an allocation that fails ends the program.

use std::collections::TryReserveError;

/// Below so many bytes nothing is asked.
const SMALL: usize = 1 << 20;

/// The system will not give that much.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[error("that needs about {} MB more, and there is not that much memory", .bytes.div_ceil(1_000_000))]
pub struct OutOfMemory {
    pub bytes: usize,
}

/// Whether `count` things of `each` bytes could be allocated just now. The memory is not touched, and is given back.
pub fn check_room(count: usize, each: usize) -> Result<(), OutOfMemory> {
    let (bytes, mut probe) = (count.saturating_mul(each), Vec::<u8>::new());
    if bytes >= SMALL {
        probe.try_reserve_exact(bytes).map_err(|_| OutOfMemory { bytes })?;
        std::hint::black_box(&probe);
    }
    Ok(())
}

/// Gives `list` room for `total` items.
pub(crate) fn reserve<T>(list: &mut Vec<T>, total: usize) -> Result<(), TryReserveError> {
    list.try_reserve_exact(total.saturating_sub(list.len()))
}
