//! The Godot extension: nodes that read a scene into `gentio-core` and draw its crowd.

mod character;
mod convert;
mod editor;
mod insight;
mod level;
mod nodes;
mod render;
mod report;
mod saving;

// The module exists to confine the permission: the macro drops attributes on the `impl` itself.
#[allow(unsafe_code)]
mod entry {
    use godot::prelude::*;

    struct Gentio;

    // SAFETY: this is the library's only entry point, and no engine object leaves the main thread.
    #[gdextension]
    unsafe impl ExtensionLibrary for Gentio {}
}
