//! Reads the triangles of a glTF or GLB file with one buffer.

use std::path::Path;

use anyhow::{Context, Result, bail};
use glam::{Mat4, Quat, Vec3};
use serde_json::Value;

use super::samples::Part;

/// Bytes before a GLB's first chunk, and before the data of each chunk.
const GLB_HEADER: usize = 12;
const CHUNK_HEADER: usize = 8;
/// The codes of the types of number.
const BYTE: usize = 5121;
const SHORT: usize = 5123;
const INTEGER: usize = 5125;
const FLOAT: usize = 5126;

struct File {
    json: Value,
    buffer: Vec<u8>,
}

/// One part for each primitive of each node.
pub(super) fn read(path: &Path) -> Result<Vec<Part>> {
    let (file, mut parts) = (File::open(path)?, Vec::new());
    for root in list(&file.json["scenes"][0]["nodes"]) {
        file.gather(root, Mat4::IDENTITY, &mut parts).with_context(|| path.display().to_string())?;
    }
    Ok(parts)
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn number(value: &Value) -> Option<usize> {
    value.as_u64().map(|it| it as usize)
}

fn floats<const N: usize>(value: &Value) -> Option<[f32; N]> {
    list(value).iter().filter_map(Value::as_f64).map(|it| it as f32).collect::<Vec<_>>().try_into().ok()
}

fn little_endian(bytes: &[u8]) -> u32 {
    bytes.iter().rev().fold(0, |sum, &byte| sum << 8 | u32::from(byte))
}

impl File {
    fn open(path: &Path) -> Result<Self> {
        let bytes = fs_err::read(path)?;
        if bytes.starts_with(b"glTF") {
            let split = || {
                let length = little_endian(bytes.get(GLB_HEADER..GLB_HEADER + 4)?) as usize;
                let (json, rest) = bytes.get(GLB_HEADER + CHUNK_HEADER..)?.split_at_checked(length)?;
                Some((json, rest.get(CHUNK_HEADER..)?))
            };
            let (json, buffer) = split().context("the GLB is cut short")?;
            return Ok(Self { json: serde_json::from_slice(json)?, buffer: buffer.to_vec() });
        }
        let json: Value = serde_json::from_slice(&bytes)?;
        let name = json["buffers"][0]["uri"].as_str().context("the glTF names no buffer")?;
        Ok(Self { buffer: fs_err::read(path.with_file_name(name))?, json })
    }

    fn item(&self, kind: &str, index: &Value) -> &Value {
        number(index).map_or(&Value::Null, |index| &self.json[kind][index])
    }

    /// The bits of each number of an accessor whose elements have `width` of them.
    fn numbers(&self, accessor: &Value, width: usize) -> Result<Vec<u32>> {
        let accessor = self.item("accessors", accessor);
        let view = self.item("bufferViews", &accessor["bufferView"]);
        let size = match number(&accessor["componentType"]) {
            Some(BYTE) => 1,
            Some(SHORT) => 2,
            Some(INTEGER | FLOAT) => 4,
            other => bail!("an accessor has the type {other:?}"),
        };
        let start = [view, accessor].iter().filter_map(|it| number(&it["byteOffset"])).sum::<usize>();
        let stride = number(&view["byteStride"]).unwrap_or(size * width);
        let read = |index: usize| {
            let at = start + stride * (index / width) + size * (index % width);
            self.buffer.get(at..at + size).map(little_endian).context("an accessor runs past its buffer")
        };
        (0..width * number(&accessor["count"]).unwrap_or(0)).map(read).collect()
    }

    fn gather(&self, node: &Value, parent: Mat4, parts: &mut Vec<Part>) -> Result<()> {
        let node = self.item("nodes", node);
        let composed = Mat4::from_scale_rotation_translation(
            floats(&node["scale"]).map_or(Vec3::ONE, Vec3::from),
            floats(&node["rotation"]).map_or(Quat::IDENTITY, Quat::from_array),
            floats(&node["translation"]).map_or(Vec3::ZERO, Vec3::from),
        );
        let transform = parent * floats(&node["matrix"]).map_or(composed, |it| Mat4::from_cols_array(&it));
        for primitive in list(&self.item("meshes", &node["mesh"])["primitives"]) {
            let positions = self.numbers(&primitive["attributes"]["POSITION"], 3)?;
            let corner = |&index: &u32| {
                let bits: &[u32; 3] =
                    positions.as_chunks().0.get(index as usize).context("an index is too large")?;
                Ok(transform.transform_point3(bits.map(f32::from_bits).into()))
            };
            let corners =
                self.numbers(&primitive["indices"], 1)?.iter().map(corner).collect::<Result<Vec<_>>>()?;
            // glTF's faces are anticlockwise, unless they are mirrored.
            let clockwise =
                |&[a, b, c]: &[Vec3; 3]| if transform.determinant() < 0.0 { [a, b, c] } else { [a, c, b] };
            let is_two_sided = self.item("materials", &primitive["material"])["doubleSided"] == true;
            parts.push(Part { faces: corners.as_chunks().0.iter().map(clockwise).collect(), is_two_sided });
        }
        list(&node["children"]).iter().try_for_each(|child| self.gather(child, transform, parts))
    }
}
