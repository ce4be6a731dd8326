//! The editor's tools. What needs the core is here; the panels and buttons are in `addons/gentio/editor`.

mod bake_panel;
mod character_preview;
mod characters;
mod edited_crowd;
mod edited_ground;
mod figure;
mod findings;
mod gizmo;
mod handles;
mod levels;
mod outline;
mod plugin;
mod role_sheet;
mod scene_monitor;
mod server_export;
mod tables;
