//! Counts the changes of a zone's curve.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use godot::classes::Curve;
use godot::prelude::*;

use crate::convert;

/// Listens only while its zone is in the tree. Outside it the zone may be built, copied or freed on any thread,
/// and many zones share one curve.
#[derive(Default)]
pub struct CurveEdits {
    count: Arc<AtomicU32>,
    listener: Option<(Gd<Curve>, Callable)>,
}

impl CurveEdits {
    pub fn count(&self) -> u32 {
        self.count.load(Ordering::Relaxed)
    }

    /// Counts as a change, since the curve may have had some meanwhile.
    pub fn listen_to(&mut self, curve: Option<Gd<Curve>>) {
        self.stop();
        self.count.fetch_add(1, Ordering::Relaxed);
        if let Some(mut curve) = curve {
            let count = Arc::clone(&self.count);
            let note = move |_: &[&Variant]| _ = count.fetch_add(1, Ordering::Relaxed);
            #[cfg(feature = "threads")]
            let note = Callable::from_sync_fn("note_change", note);
            #[cfg(not(feature = "threads"))]
            let note = Callable::from_fn("note_change", note);
            convert::connect(&mut curve, "changed", &note);
            self.listener = Some((curve, note));
        }
    }

    pub fn stop(&mut self) {
        if let Some((mut curve, note)) = self.listener.take()
            && curve.is_connected("changed", &note)
        {
            curve.disconnect("changed", &note);
        }
    }
}

impl Drop for CurveEdits {
    fn drop(&mut self) {
        self.stop();
    }
}
