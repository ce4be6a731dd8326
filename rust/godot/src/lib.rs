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

    // SAFETY: this is the library's only entry point, and our own threads never touch an engine object.
    // Godot's threads reach only those outside the tree, whose state is bound to no thread.
    #[gdextension]
    unsafe impl ExtensionLibrary for Gentio {}
}
