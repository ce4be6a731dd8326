//! What is drawn, and in how much detail.

pub mod debugging;
pub mod detail;
pub mod looks;
