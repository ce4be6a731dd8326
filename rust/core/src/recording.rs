//! Writes a crowd down for those who study it: tracks as PedPy reads them, and visitors as CSV.

use std::io::{self, Write};

use crate::snapshot::Snapshot;

/// The part of an interval by which rounding may leave the time short of a frame.
const ROUNDING: f64 = 1e-3;

pub struct Recording<W: Write> {
    /// Seconds between frames, and the time of the first.
    interval: f64,
    began_at: f64,
    next_frame: u64,
    tracks: Option<W>,
    visitors: Option<csv::Writer<W>>,
}

impl<W: Write> Recording<W> {
    /// `interval` is a whole number of ticks, in seconds. The first frame is `snapshot` as it is now.
    pub fn begin(
        snapshot: Snapshot,
        interval: f64,
        mut tracks: Option<W>,
        visitors: Option<W>,
    ) -> io::Result<Self> {
        if let Some(tracks) = &mut tracks {
            writeln!(tracks, "# framerate: {:.4} fps\n# id frame x/m y/m z/m", interval.recip())?;
        }
        let mut visitors = visitors.map(csv::Writer::from_writer);
        visitors.iter_mut().try_for_each(|table| table.write_record(["seconds", "zone", "visitors"]))?;
        let mut recording = Self { interval, began_at: snapshot.time(), next_frame: 0, tracks, visitors };
        recording.note(snapshot)?;
        Ok(recording)
    }

    /// Writes a frame, if one is due. Seen from above, a track's x is the level's x and its y the level's −z.
    pub fn note(&mut self, snapshot: Snapshot) -> io::Result<()> {
        let frame = ((snapshot.time() - self.began_at) / self.interval + ROUNDING) as u64;
        if frame < self.next_frame {
            return Ok(());
        }
        self.next_frame = frame + 1;
        if let Some(tracks) = &mut self.tracks {
            for (id, at) in snapshot
                .people()
                .ids()
                .into_iter()
                .filter_map(|id| Some((id, snapshot.people().position(id)?)))
            {
                writeln!(tracks, "{id} {frame} {:.3} {:.3} {:.3}", at.x, -at.z, at.y)?;
            }
        }
        if let Some(table) = &mut self.visitors {
            let seconds = format!("{:.3}", frame as f64 * self.interval);
            for (name, count) in snapshot.places().attendance() {
                table.write_record([&seconds, &as_text(name), &count.to_string()])?;
            }
        }
        Ok(())
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.tracks.iter_mut().try_for_each(Write::flush)?;
        self.visitors.iter_mut().try_for_each(csv::Writer::flush)
    }
}

/// A cell that no spreadsheet takes for a formula.
fn as_text(name: &str) -> String {
    let is_formula = name.trim_start().starts_with(['=', '+', '-', '@']);
    if is_formula { format!("'{name}") } else { name.into() }
}
