//! A region or a link as a crossing, enabled or not. All of it is global.

use gentio_core::Passage;
use godot::classes::{NavigationLink3D, NavigationRegion3D};
use godot::prelude::*;

use super::NavigationMap;
use super::area::Area;
use super::links::Reading;
use crate::convert;
use crate::scene::ground::shift::Offset;

/// Changes with what a region or a link covers.
#[derive(Clone)]
pub enum Stamp {
    Link(Reading),
    /// None if it has no polygons.
    Region(Option<Area>),
}

impl Stamp {
    /// `node` is in the tree. None unless it is a region or a link.
    pub fn of(node: &Gd<Node3D>) -> Option<Self> {
        let offset = Offset::default();
        Some(match node.clone().try_cast::<NavigationLink3D>() {
            Ok(link) => Self::Link(Reading::of_node(&link, offset)),
            Err(other) => {
                let region = other.try_cast::<NavigationRegion3D>().ok()?;
                Self::Region(Area::of_region(&region, &NavigationMap::default(), offset))
            }
        })
    }
}

impl PartialEq for Stamp {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Link(a), Self::Link(b)) => a.is_like(b, Offset::default()),
            (Self::Region(Some(a)), Self::Region(Some(b))) => a.is_like(b, Offset::default()),
            (a, b) => matches!((a, b), (Self::Region(None), Self::Region(None))),
        }
    }
}

/// What a region or a link covers. None for any other node.
pub fn passage(node: &Gd<Node3D>) -> Option<Passage> {
    Some(match Stamp::of(node)? {
        Stamp::Link(link) => Passage::Link(link.ends.map(convert::to_core)),
        Stamp::Region(area) => Passage::Area(area.map(|it| it.read(drop).triangles).unwrap_or_default()),
    })
}
