//! A bake that is kept, so that only the cells whose geometry has changed since are baked again.

use std::collections::BTreeMap;
use std::sync::Arc;

use gentio_bake::BakedCell;
use glam::Vec3;

use crate::base::envelope::{Envelope, Packed, Unreadable};
use crate::base::limits;

type Face = [Vec3; 3];
/// A cell as it is stored: its stamp, its triangles and their headroom.
type Stored = (u64, Vec<Face>, Vec<f32>);

/// Each baked cell, by the stamp of all that it was baked from.
#[derive(Clone, Default)]
pub struct BakedTiles(pub BTreeMap<u64, Arc<BakedCell>>);

impl BakedTiles {
    pub const FORMAT: Packed = Packed {
        envelope: Envelope { mark: b"GENTIO-GROUND", version: 2, checked_since: 2 },
        most_bytes: 2 * limits::TRIANGLES * size_of::<Face>(),
    };

    pub fn write(&self) -> Vec<u8> {
        let cells: Vec<_> =
            self.0.iter().map(|(stamp, cell)| (stamp, &cell.triangles, &cell.headroom)).collect();
        Self::FORMAT.write(&cells)
    }

    /// No bytes are no tiles.
    pub fn read(bytes: &[u8]) -> Result<Self, String> {
        let is_sound = |(_, triangles, headroom): &Stored| {
            triangles.len() == headroom.len()
                && triangles.as_flattened().iter().all(|&at| limits::is_in_range(at))
                && headroom.iter().all(|it| *it > 0.0)
        };
        let cell = |(stamp, triangles, headroom)| (stamp, Arc::new(BakedCell { triangles, headroom }));
        match read_cells(bytes) {
            Ok(cells) if cells.iter().all(is_sound) => Ok(Self(cells.into_iter().map(cell).collect())),
            Err(Unreadable::Empty) => Ok(Self::default()),
            Err(Unreadable::Newer) => {
                Err("its ground was saved by a later Gentío, so the level is baked at each \
                 start. Update the addon, or press Bake Ground"
                    .into())
            }
            _ => {
                Err("its saved ground is damaged, so the level is baked at each start. Press Bake Ground"
                    .into())
            }
        }
    }

    pub fn covers(&self, other: &Self) -> bool {
        other.0.keys().all(|stamp| self.0.contains_key(stamp))
    }
}

/// Version 1 has no headroom. Its stamps are those of other cells, so it counts as out of date.
fn read_cells(bytes: &[u8]) -> Result<Vec<Stored>, Unreadable> {
    if BakedTiles::FORMAT.envelope.open(bytes)?.0 > 1 {
        return BakedTiles::FORMAT.read(bytes);
    }
    let cells: Vec<(u64, Vec<Face>)> = BakedTiles::FORMAT.read(bytes)?;
    let under_the_sky = |(stamp, faces): (u64, Vec<Face>)| {
        let headroom = vec![f32::INFINITY; faces.len()];
        (stamp, faces, headroom)
    };
    Ok(cells.into_iter().map(under_the_sky).collect())
}
