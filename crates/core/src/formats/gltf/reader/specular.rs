//! Converts a material of `KHR_materials_pbrSpecularGlossiness` to metalness and roughness.
//!
//! There, a metal has a black diffuse colour and keeps its colour in the specular one. The
//! conversion finds the metalness and the base colour that reflect as much light in each way.

use std::sync::LazyLock;

use blastlab_geometry::{SurfaceMaterial, TextureMap};
use glam::{Vec3, Vec4, vec3};
use image::Rgba;

use crate::{formats::mesh::images::MeshImages, material::Color};

/// The share of light that glTF lets any non-metal reflect head on.
const DIELECTRIC: f32 = 0.04;

/// The factors multiply the map, whose alpha is the glossiness.
pub(super) struct SpecularGlossiness {
    pub specular: Vec3,
    pub glossiness: f32,
    pub map: Option<TextureMap>,
}

impl SpecularGlossiness {
    /// Converts `look`, which must come with the diffuse colour and map as its base colour and map.
    pub fn apply(&self, look: &mut SurfaceMaterial, images: &mut MeshImages) {
        let Self { specular, glossiness, ref map } = *self;
        let diffuse = look.color.truncate();
        let diffuse_map = look.color_map.clone();
        look.metallic = 0.0;
        look.roughness = 1.0 - glossiness;
        let may_be_metal = brightness(specular) > DIELECTRIC;
        if map.is_none() && !may_be_metal {
            return;
        }
        if map.is_none() && diffuse_map.is_none() {
            look.metallic = metalness(diffuse, specular);
            look.color = base_color(diffuse, specular).extend(look.color.w);
            return;
        }

        let maps = [diffuse_map.as_ref(), map.as_ref()];
        let factors = format!("{diffuse} {specular} {glossiness}");
        let colors = |[of_diffuse, of_specular]: [Rgba<u8>; 2]| {
            (diffuse * to_linear(of_diffuse), specular * to_linear(of_specular))
        };
        look.metal_map = images.combine(&look.name, maps, &format!("metal {factors}"), |texels| {
            let (diffuse, specular) = colors(texels);
            let roughness = 1.0 - glossiness * f32::from(texels[1][3]) / 255.0;
            Rgba([u8::MAX, to_byte(roughness), to_byte(metalness(diffuse, specular)), u8::MAX])
        });
        let Some(metal_map) = &look.metal_map else { return };
        look.metallic = 1.0;
        look.roughness = 1.0;

        // Without any metal, the diffuse map is the base colour as it is.
        if metal_map.texture.pixels.pixels().all(|texel| texel[2] == 0) {
            return;
        }
        let color_map = images.combine(&look.name, maps, &format!("base {factors}"), |texels| {
            let (diffuse, specular) = colors(texels);
            let [red, green, blue] = base_color(diffuse, specular).to_array().map(to_srgb);
            Rgba([red, green, blue, texels[0][3]])
        });
        if color_map.is_some() {
            look.color = Vec4::ONE.with_w(look.color.w);
            look.color_map = color_map;
        }
    }
}

/// The perceived brightness, which weighs the three channels as the eye does.
fn brightness(color: Vec3) -> f32 {
    (color * color).dot(vec3(0.299, 0.587, 0.114)).sqrt()
}

/// The diffuse colour that a surface of no metalness would need, to scatter as much light.
fn scattered(diffuse: Vec3, specular: Vec3) -> Vec3 {
    diffuse * (1.0 - specular.max_element()) / (1.0 - DIELECTRIC)
}

/// With metalness m and base colour c, a surface scatters c (1 − m) and reflects
/// `DIELECTRIC` (1 − m) + c m. Without c, those two make a quadratic equation in m.
fn metalness(diffuse: Vec3, specular: Vec3) -> f32 {
    let scattered = brightness(scattered(diffuse, specular));
    let reflected = brightness(specular);
    if reflected <= DIELECTRIC {
        return 0.0;
    }
    let linear = scattered + reflected - 2.0 * DIELECTRIC;
    let constant = DIELECTRIC - reflected;
    let root = (linear * linear - 4.0 * DIELECTRIC * constant).sqrt();
    ((root - linear) / (2.0 * DIELECTRIC)).clamp(0.0, 1.0)
}

/// The sum of the two terms in [`metalness`], solved for c.
fn base_color(diffuse: Vec3, specular: Vec3) -> Vec3 {
    let from_metal = specular - DIELECTRIC * (1.0 - metalness(diffuse, specular));
    (scattered(diffuse, specular) + from_metal.max(Vec3::ZERO)).min(Vec3::ONE)
}

fn to_byte(share: f32) -> u8 {
    (share * 255.0).round() as u8
}

fn to_linear(Rgba([red, green, blue, _]): Rgba<u8>) -> Vec3 {
    static LINEAR: LazyLock<[f32; 256]> =
        LazyLock::new(|| std::array::from_fn(|byte| Color::to_linear(byte as f64 / 255.0) as f32));
    Vec3::from([red, green, blue].map(|byte| LINEAR[usize::from(byte)]))
}

fn to_srgb(linear: f32) -> u8 {
    to_byte(Color::to_srgb(linear.into()) as f32)
}
