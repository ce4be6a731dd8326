//! The shapes of a `StaticBody3D`.

use godot::classes::{PhysicsServer3D, StaticBody3D};
use godot::prelude::*;

use super::Piece;
use super::shapes::Shapes;

pub fn add(pieces: &mut Vec<Piece>, body: &Gd<StaticBody3D>, shapes: &mut Shapes) {
    let mut owned = 0;
    let (node, global) = (Some(body.instance_id()), body.get_global_transform());
    for owner in body.get_shape_owners().as_slice().iter().map(|owner| owner.cast_unsigned()) {
        let count = body.shape_owner_get_shape_count(owner);
        owned += count;
        if !body.is_shape_owner_disabled(owner) {
            let transform = global * body.shape_owner_get_transform(owner);
            let all =
                (0..count).filter_map(|index| shapes.of_resource(&body.shape_owner_get_shape(owner, index)?));
            pieces.extend(all.map(|shape| shape.placed(node, transform)));
        }
    }
    // A script may have given it more on the server.
    let (server, rid) = (PhysicsServer3D::singleton(), body.get_rid());
    for index in owned..server.body_get_shape_count(rid) {
        let transform = global * server.body_get_shape_transform(rid, index);
        pieces
            .extend(shapes.of_server(server.body_get_shape(rid, index)).map(|it| it.placed(node, transform)));
    }
}
