//! The Godot extension: nodes that read a scene into `gentio-core` and draw its crowd.
//!
//! Each module uses only those above it.
//!
//! - `device`: what the device can bear
//! - `locks`: locks that outlast a panic
//! - `convert`: values on their way between Godot and the core
//! - `tree`: finding and naming nodes
//! - `report`: errors and warnings for the user
//! - `character`: `CrowdCharacter`, and the baking of its model
//! - `nodes`: the nodes that describe a crowd: roles, zones, seats, areas, posts and sources
//! - `runner`: owns the simulation, its thread and its clock
//! - `scene`: reads the scene's ground, roles, zones, obstacles and cameras into the simulation
//! - `proxies`: the game's nodes and values that stand for people, or govern them
//! - `saving`: the extension's part of a saved crowd
//! - `network`: what a server tells its clients, and what a client takes from its server
//! - `render`: draws the crowd
//! - `debug`: debug drawing and monitors
//! - `api`: `CrowdManager`, `CrowdBehavior`, and the frame that calls the game's scripts
//! - `editor`: the editor's tools

mod api;
mod character;
mod convert;
mod debug;
mod device;
mod editor;
mod locks;
mod network;
mod nodes;
mod proxies;
mod render;
mod report;
mod runner;
mod saving;
mod scene;
mod tree;

// The module exists to confine the permission: the macro drops attributes on the `impl` itself.
#[allow(unsafe_code)]
mod entry {
    use godot::prelude::*;

    struct Gentio;

    // SAFETY: this is the library's only entry point, and our own threads never touch an engine object.
    // Godot's threads reach only those outside the tree, whose state is bound to no thread.
    #[gdextension]
    unsafe impl ExtensionLibrary for Gentio {
        fn on_stage_init(stage: InitStage) {
            if stage == InitStage::Scene {
                crate::device::read();
            }
        }

        fn on_stage_deinit(_stage: InitStage) {
            crate::scene::ground::wait_for_tasks();
        }
    }
}
