//! The editor's tools. What needs the core is here; the panels and buttons are in `addons/gentio/editor`.

mod bake_panel;
mod drawing;
mod findings;
mod gizmo;
mod groundwork;
mod plot;
mod plugin;
mod role_sheet;
mod studio;
mod tables;
mod upkeep;

pub use self::findings::findings_of;
