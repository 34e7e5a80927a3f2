//! Sets the groups of uniforms that several passes share.

use blastlab_core::{material::Color, sections::Cell};
use blastlab_runtime::Pose;
use glam::{DMat3, DMat4, DVec3, DVec4};
use three_d::{Mat4, Program, Vec3, Vec4};

use super::buffers::ObjectBuffers;
use crate::render::{ObjectPicture, Overlay, table::srgb_vector};

/// The value of the `materialSet` uniform that draws every chunk.
pub(super) const ALL_MATERIAL_SETS: f32 = -1.0;

/// Makes `solid.vert` draw chunks, placed and coloured by the tables.
pub(super) fn use_chunks(program: &Program, buffers: &ObjectBuffers) {
    // To the shader, a scale of zero means that there is no prop.
    use_prop(program, buffers, Pose::default(), glam::Vec3::ZERO, Color([0; 3]));
}

/// Makes `solid.vert` draw a prop. The program's samplers still need the tables bound.
pub(super) fn use_prop(
    program: &Program,
    buffers: &ObjectBuffers,
    pose: Pose,
    scale: glam::Vec3,
    color: Color,
) {
    buffers.use_tables(program);
    program.use_uniform("propPosition", Vec3::from(pose.translation.to_array()));
    program.use_uniform("propRotation", Vec4::from(pose.rotation.to_array()));
    program.use_uniform("propScale", Vec3::from(scale.to_array()));
    program.use_uniform_if_required("propColor", srgb_vector(color));
}

/// Sets the picture's clip plane, for drawing anything but its caps.
pub(super) fn use_clip_plane(program: &Program, picture: &ObjectPicture) {
    let plane = picture.clip_plane.map_or(DVec4::ZERO, |plane| plane.normal.extend(plane.offset));
    program.use_uniform("clipPlane", Vec4::from(plane.as_vec4().to_array()));
    program.use_uniform_if_required("capOffset", 0.0_f32);
}

/// Sets the colours that a crumpling skin has in each section. They are clear in any other overlay.
pub(super) fn use_section_colors(program: &Program, picture: &ObjectPicture) {
    let mut colors = [Vec4::from([0.0; 4]); Cell::COUNT];
    if picture.overlay == Overlay::Sections
        && let Some((grid, cell_colors)) = &picture.sections
    {
        // The third of the four planes along an axis is the far side of the middle section.
        let half_middle = DVec3::from([0, 1, 2].map(|axis| grid.planes(axis)[2]));
        let linear = DMat3::from_diagonal(half_middle.recip()) * grid.axes().transpose();
        let to_sections =
            DMat4::from_mat3_translation(linear, grid.to_local(DVec3::ZERO) / half_middle);
        program.use_uniform("toSections", Mat4::from(to_sections.as_mat4().to_cols_array_2d()));

        for (uniform, cell_color) in colors.iter_mut().zip(cell_colors) {
            if let Some(color) = *cell_color {
                *uniform = srgb_vector(color).extend(1.0);
            }
        }
    }
    program.use_uniform_array("sectionColors", &colors);
}
