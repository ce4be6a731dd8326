//! Bakes levels that are turned and moved at random, and judges their ground. `ROUNDS` asks for more of each.

mod cells;
mod ground;
mod headroom;
mod hostile;
mod real;
mod scene;
mod slopes;
mod solids;
mod stairs;
mod walls;
