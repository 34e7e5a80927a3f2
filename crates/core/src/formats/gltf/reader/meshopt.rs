//! Decodes a buffer view that is compressed with `EXT_meshopt_compression` or its `KHR_` successor.
//!
//! The `meshopt` crate decodes vertices and triangles. Its C++ aborts or overruns on a count or a
//! stride that the format does not allow, so those are checked here first. The crate has no safe
//! call for index sequences or for filters, which this file decodes as the extension specifies.

use serde::Deserialize;

pub(super) const EXTENSIONS: [&str; 2] = ["EXT_meshopt_compression", "KHR_meshopt_compression"];

/// The extension's object on a buffer view.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct CompressedView {
    pub buffer: usize,
    #[serde(default)]
    byte_offset: usize,
    byte_length: usize,
    byte_stride: usize,
    count: usize,
    mode: CompressionMode,
    #[serde(default)]
    filter: Filter,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum CompressionMode {
    Attributes,
    Triangles,
    Indices,
}

/// A lossy encoding that was applied to attributes before they were compressed.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Filter {
    #[default]
    None,
    Octahedral,
    Quaternion,
    Exponential,
    Color,
}

impl CompressedView {
    /// Returns `None` if the view is damaged, or would decode to more than `most_bytes`.
    pub fn decode(&self, buffer: &[u8], most_bytes: usize) -> Option<Vec<u8>> {
        let Self { count, byte_stride: stride, .. } = *self;
        let encoded = buffer.get(self.byte_offset..)?.get(..self.byte_length)?;
        if count.checked_mul(stride)? > most_bytes {
            return None;
        }
        let indices: Vec<u32> = match (self.mode, stride) {
            (CompressionMode::Attributes, _) => {
                let mut bytes = decode_vertices(encoded, count, stride)?;
                self.filter.undo(&mut bytes, stride)?;
                return Some(bytes);
            }
            (CompressionMode::Triangles, 2 | 4) if count.is_multiple_of(3) => {
                meshopt::decode_index_buffer(encoded, count).ok()?
            }
            (CompressionMode::Indices, 2 | 4) => decode_index_sequence(encoded, count)?,
            _ => return None,
        };
        let low_bytes = |index: u32| index.to_le_bytes().into_iter().take(stride);
        Some(indices.into_iter().flat_map(low_bytes).collect())
    }
}

/// `meshopt` takes the stride from the size of a type, so each stride that the extension allows,
/// which is every multiple of 4 up to 256, needs an instance of its own.
fn decode_vertices(encoded: &[u8], count: usize, stride: usize) -> Option<Vec<u8>> {
    #[derive(Clone)]
    #[repr(transparent)]
    struct Element<const STRIDE: usize>([u8; STRIDE]);

    impl<const STRIDE: usize> Default for Element<STRIDE> {
        fn default() -> Self {
            Self([0; STRIDE])
        }
    }

    fn decode<const STRIDE: usize>(encoded: &[u8], count: usize) -> Option<Vec<u8>> {
        let elements = meshopt::decode_vertex_buffer::<Element<STRIDE>>(encoded, count).ok()?;
        Some(Vec::from_iter(elements.into_iter().map(|Element(bytes)| bytes)).into_flattened())
    }

    macro_rules! decode_with_stride_among {
        ($($allowed:literal)*) => {
            match stride {
                $($allowed => decode::<$allowed>(encoded, count),)*
                _ => None,
            }
        };
    }
    decode_with_stride_among!(
        4 8 12 16 20 24 28 32 36 40 44 48 52 56 60 64 68 72 76 80 84 88 92 96 100 104 108 112 116
        120 124 128 132 136 140 144 148 152 156 160 164 168 172 176 180 184 188 192 196 200 204 208
        212 216 220 224 228 232 236 240 244 248 252 256
    )
}

/// A sequence has a header byte, a variable-length number for each index, and four bytes of padding.
/// A number's lowest bit picks one of two earlier indices, and the rest is a zigzag step from it.
fn decode_index_sequence(encoded: &[u8], count: usize) -> Option<Vec<u32>> {
    let [0xd0 | 0xd1, numbers @ .., _, _, _, _] = encoded else { return None };
    let mut bytes = numbers.iter().copied();
    let mut baselines = [0_u32; 2];
    let mut indices = Vec::new();
    for _ in 0..count {
        let number = read_leb128(&mut bytes)?;
        let zigzag = number >> 1;
        let step = if zigzag & 1 == 0 { zigzag >> 1 } else { !(zigzag >> 1) };
        let baseline = &mut baselines[number as usize & 1];
        *baseline = baseline.wrapping_add(step);
        indices.push(*baseline);
    }
    bytes.next().is_none().then_some(indices)
}

/// Reads seven bits from each byte, the lowest first, until a byte has its top bit clear.
fn read_leb128(bytes: &mut impl Iterator<Item = u8>) -> Option<u32> {
    let mut number = 0;
    for shift in [0, 7, 14, 21, 28] {
        let byte = bytes.next()?;
        number |= u32::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return Some(number);
        }
    }
    None
}

impl Filter {
    /// Decodes in place. Returns `None` if the filter does not allow the stride.
    fn undo(self, bytes: &mut [u8], stride: usize) -> Option<()> {
        let bits = 2 * stride as u32;
        match (self, stride) {
            (Self::None, _) => {}
            (Self::Octahedral, 4 | 8) => map_vectors(bytes, stride, |code| unit_vector(code, bits)),
            (Self::Quaternion, 8) => map_vectors(bytes, stride, quaternion),
            (Self::Color, 4 | 8) => map_vectors(bytes, stride, |code| color(code, bits)),
            (Self::Exponential, _) => {
                let (words, _) = bytes.as_chunks_mut();
                for word in words {
                    *word = exponential(i32::from_le_bytes(*word)).to_le_bytes();
                }
            }
            _ => return None,
        }
        Some(())
    }
}

/// Replaces each element, which has four signed components of one or two bytes.
fn map_vectors(bytes: &mut [u8], stride: usize, decode: impl Fn([i32; 4]) -> [i32; 4]) {
    let width = stride / 4;
    for element in bytes.chunks_exact_mut(stride) {
        let code = std::array::from_fn(|index| match width {
            1 => i32::from(element[index].cast_signed()),
            _ => i32::from(i16::from_le_bytes([element[2 * index], element[2 * index + 1]])),
        });
        for (component, value) in element.chunks_exact_mut(width).zip(decode(code)) {
            component.copy_from_slice(&value.to_le_bytes()[..width]);
        }
    }
}

/// `x` and `y` are a point on an unfolded octahedron, and `one` is the number that stands for 1.
fn unit_vector([x, y, one, spare]: [i32; 4], bits: u32) -> [i32; 4] {
    let z = one - x.abs() - y.abs();
    // The lower half of the octahedron is folded outwards over the edges of the upper.
    let unfolded = |along: i32| if along >= 0 { along + z.min(0) } else { along - z.min(0) };
    let vector = glam::ivec3(unfolded(x), unfolded(y), z).as_vec3();
    let largest = ((1 << (bits - 1)) - 1) as f32;
    (vector * (largest / vector.length())).round().as_ivec3().extend(spare).to_array()
}

/// The code has the three smallest components, times √2. The low two bits of `tag` say which
/// component is left out, and with both set it is the number that stands for 1.
fn quaternion([a, b, c, tag]: [i32; 4]) -> [i32; 4] {
    let one = (tag | 3) as f32;
    let stored = glam::ivec3(a, b, c).as_vec3() * (std::f32::consts::FRAC_1_SQRT_2 / one);
    let omitted = (1.0 - stored.length_squared()).max(0.0).sqrt();
    let mut components = [omitted, stored.x, stored.y, stored.z];
    components.rotate_right((tag & 3) as usize);
    components.map(|component| (component * f32::from(i16::MAX)).round() as i32)
}

/// The code is in YCoCg. The highest set bit of `alpha` marks how many bits the channels use.
fn color([luma, orange, green, alpha]: [i32; 4], bits: u32) -> [i32; 4] {
    let largest = (1 << bits) - 1;
    let luma = luma & largest;
    let alpha = alpha & largest;
    let one = (2 << alpha.max(1).ilog2()) - 1;
    // Without its marker, alpha has one bit fewer than the others, so its last bit is repeated.
    let alpha = (alpha << 1) & one | alpha & 1;
    let channels = [luma + orange - green, luma + green, luma - orange - green, alpha];
    channels.map(|channel| (channel as f32 * (largest as f32 / one as f32)).round() as i32)
}

/// The code has a signed exponent of two in its top byte, and a signed mantissa in the other three.
fn exponential(code: i32) -> f32 {
    libm::ldexpf(((code << 8) >> 8) as f32, code >> 24)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn decoded(encoded: &[u8], mode: &str, count: usize, stride: usize) -> Option<Vec<u8>> {
        let view = json!({
            "buffer": 0, "byteLength": encoded.len(), "byteStride": stride, "count": count, "mode": mode,
        });
        CompressedView::deserialize(view).unwrap().decode(encoded, 1 << 20)
    }

    #[test]
    fn counts_and_strides_that_the_codec_does_not_allow_are_refused() {
        let vertices = meshopt::encode_vertex_buffer(&[[7_u8; 256]; 5]).unwrap();
        assert_eq!(decoded(&vertices, "ATTRIBUTES", 5, 256), Some(vec![7; 5 * 256]));
        for (count, stride) in [(5, 0), (5, 6), (5, 260), (5000, 256), (usize::MAX, 4)] {
            assert_eq!(decoded(&vertices, "ATTRIBUTES", count, stride), None);
        }
        assert_eq!(decoded(&vertices[..40], "ATTRIBUTES", 5, 256), None);

        let triangles = meshopt::encode_index_buffer(&[0, 1, 2], 3).unwrap();
        assert_eq!(decoded(&triangles, "TRIANGLES", 3, 2), Some(vec![0, 0, 1, 0, 2, 0]));
        for (count, stride) in [(2, 2), (3, 1), (3, 8), (300, 2)] {
            assert_eq!(decoded(&triangles, "TRIANGLES", count, stride), None);
        }
    }

    #[test]
    fn an_index_sequence_steps_from_two_baselines() {
        // +5 from the first baseline, +100 from the second, and −2 from the first.
        let encoded = [0xd1, 20, 0x91, 0x03, 6, 0, 0, 0, 0];
        assert_eq!(decoded(&encoded, "INDICES", 3, 2), Some(vec![5, 0, 100, 0, 3, 0]));
        assert_eq!(decoded(&encoded, "INDICES", 2, 2), None);
        assert_eq!(decoded(&encoded, "INDICES", 4, 2), None);
    }

    #[test]
    fn the_filters_give_back_known_values() {
        // (3, 0, ±4) / 5 meets the octahedron at x = 3/7.
        assert_eq!(unit_vector([30, 0, 70, 9], 8), [76, 0, 102, 9]);
        assert_eq!(unit_vector([70, 40, 70, 9], 8), [76, 0, -102, 9]);
        // A quarter turn about X, without its W: X times √2 is 1.
        assert_eq!(quaternion([2047, 0, 0, 2047]), [23170, 0, 0, 23170]);
        // Six bits: (42, 21, 0) of 63, and opaque.
        assert_eq!(color([21, 21, 0, 63], 8), [170, 85, 0, 255]);
        assert_eq!(exponential(i32::from_be_bytes([0xfe, 0xff, 0xff, 0xfb])), -1.25);
    }
}
