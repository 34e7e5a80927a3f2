//! The render passes: the shadow map, opaque things, the ground, transparent things and the bond graph.

use std::convert::Infallible;

use blastlab_core::{material::Color, sim::Barrier};
use blastlab_geometry::{AlphaMode, SurfaceMaterial};
use blastlab_runtime::{PieceId, Pose};
use three_d::{
    Blend, ClearState, Context, CoreError, Cull, DepthTest, DepthTexture2D, Mat4, Program,
    RenderStates, Vec2, Vec3, VertexBuffer, Viewport, Wrapping, vec2,
};

use super::{
    buffers::{ObjectBuffers, TriangleBuffers},
    draw_calls::{DrawCall, draw_calls},
    materials::GpuTextures,
    sun::{SHADOW_MAP_SIZE, Sun},
    uniforms::{ALL_MATERIAL_SETS, use_chunks, use_clip_plane, use_prop, use_section_colors},
};
use crate::render::{
    ObjectPicture, Overlay, Picture, Staging, mesh::gpu_vector, props, table::srgb_vector,
};

const HOLE_COLOR: Color = Color([12, 12, 14]);
/// A hole is drawn as a ball that is pressed flat, and stands out from its panel by this much, in metres.
const HOLE_HEIGHT: f32 = 0.004;
const BALL_COLOR: Color = Color([226, 112, 48]);
const BARRIER_COLOR: Color = Color([190, 200, 215]);
const FIGURE_COLOR: Color = Color([104, 132, 170]);

pub(super) fn sky_color(picture: &Picture) -> Vec3 {
    srgb_vector(Color(if picture.dark { [31, 34, 40] } else { [226, 230, 236] }))
}

/// The shader programs, and the GL resources that outlast any one asset.
pub(super) struct Passes {
    shadow_program: Program,
    solid_program: Program,
    ground_program: Program,
    bond_program: Program,
    textures: GpuTextures,
    shadow_map: DepthTexture2D,
    ground_quad: VertexBuffer<Vec2>,
    ball: TriangleBuffers,
    figure: TriangleBuffers,
    block: TriangleBuffers,
    pole: TriangleBuffers,
}

/// An object that is not hidden, with all that it takes to draw it.
struct DrawnObject<'a> {
    picture: &'a ObjectPicture,
    buffers: &'a ObjectBuffers,
    calls: Vec<DrawCall<'a>>,
}

/// `buffers` has an entry for each of the picture's objects.
fn drawn_objects<'a>(picture: &'a Picture, buffers: &'a [ObjectBuffers]) -> Vec<DrawnObject<'a>> {
    let drawn = |(index, picture)| {
        let buffers = &buffers[index];
        DrawnObject { picture, buffers, calls: draw_calls(picture, buffers) }
    };
    picture.shown_objects().map(drawn).collect()
}

/// What all the passes of one image share.
struct PassInputs<'a> {
    picture: &'a Picture,
    /// The active object's. Props are drawn with these bound, though they read nothing from them.
    buffers: &'a ObjectBuffers,
    viewport: Viewport,
    view_projection: Mat4,
    sun: Sun,
    /// The distance from the camera's target at which the ground has faded into the sky, in metres.
    ground_radius: f64,
}

impl Passes {
    pub fn new(context: &Context) -> Result<Self, CoreError> {
        /// Joins shader files, as GLSL has no `#include`.
        macro_rules! source {
            ($($file:literal),+) => { concat!($(include_str!(concat!("../shaders/", $file))),+) };
        }
        const QUAD: [(f32, f32); 6] =
            [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)];
        let program = |vertex, fragment| Program::from_source(context, vertex, fragment);
        let solid_vertex = source!("table.glsl", "solid.vert");
        let clamp = Wrapping::ClampToEdge;
        Ok(Self {
            shadow_program: program(solid_vertex, source!("depth.frag"))?,
            solid_program: program(solid_vertex, source!("light.glsl", "solid.frag"))?,
            ground_program: program(source!("ground.vert"), source!("light.glsl", "ground.frag"))?,
            bond_program: program(source!("table.glsl", "bond.vert"), source!("bond.frag"))?,
            textures: GpuTextures::new(context),
            shadow_map: DepthTexture2D::new::<f32>(
                context,
                SHADOW_MAP_SIZE,
                SHADOW_MAP_SIZE,
                clamp,
                clamp,
            ),
            ground_quad: VertexBuffer::new_with_data(context, &QUAD.map(Vec2::from)),
            ball: TriangleBuffers::new(context, &props::ball()),
            figure: TriangleBuffers::new(context, &props::figure()),
            block: TriangleBuffers::new(context, &props::block()),
            pole: TriangleBuffers::new(context, &props::pole()),
        })
    }

    /// Uploads the textures that `picture` needs. Call it before drawing anything of that picture.
    pub fn upload_textures(&mut self, picture: &Picture, buffers: &[ObjectBuffers]) {
        let objects = drawn_objects(picture, buffers);
        let calls = objects.iter().flat_map(|object| &object.calls);
        self.textures.upload_for(calls.map(|call| &call.material));
    }

    /// Draws the shadow map. Transparent materials cast no shadow.
    pub fn draw_shadows(&self, picture: &Picture, buffers: &[ObjectBuffers]) {
        let program = &self.shadow_program;
        let target = self.shadow_map.as_depth_target();
        let Ok(_) = target.clear(ClearState::depth(1.0)).write::<Infallible>(|| {
            program.use_uniform("viewProjection", Sun::over(picture).view_projection);
            program.use_uniform_if_required("eye", gpu_vector(picture.camera.eye()));
            for object in drawn_objects(picture, buffers) {
                use_clip_plane(program, object.picture);
                // Through the clip plane the sun sees the chunks from inside.
                let cull =
                    if object.picture.clip_plane.is_some() { Cull::None } else { Cull::Back };
                for call in object.calls.iter().filter(|call| !call.is_transparent()) {
                    self.textures.use_shadow_material(program, &call.material);
                    call.draw(program, object.buffers, cull, target.viewport());
                }
            }
            self.textures.use_shadow_material(program, &SurfaceMaterial::plain(""));
            self.draw_props(program, picture, &buffers[picture.active], target.viewport());
            Ok(())
        });
    }

    /// Draws the picture to the bound target. The shadow map must be up to date.
    pub fn draw_scene(&self, picture: &Picture, buffers: &[ObjectBuffers], viewport: Viewport) {
        let bounds = if picture.is_scene() { picture.bounds() } else { picture.meshes.bounds };
        let ground_radius = (picture.camera.distance + bounds.size().length()) * 2.2;
        let view_projection =
            picture.camera.view_projection(viewport.aspect(), ground_radius as f32 * 3.0);
        let inputs = PassInputs {
            picture,
            buffers: &buffers[picture.active],
            viewport,
            view_projection,
            sun: Sun::over(picture),
            ground_radius,
        };
        let mut objects = drawn_objects(picture, buffers);
        // Glass must be drawn after the glass behind it.
        let distance_to = |object: &DrawnObject<'_>| {
            (object.picture.bounds().center() + object.picture.drive())
                .distance(picture.camera.eye())
        };
        objects.sort_by(|first, second| distance_to(second).total_cmp(&distance_to(first)));

        self.draw_opaque(&inputs, &objects);
        self.draw_ground(&inputs);
        self.draw_transparent(&inputs, &objects);
        if picture.overlay == Overlay::Bonds && !picture.asset.bonds().is_empty() {
            self.draw_bond_graph(&inputs);
        }
    }

    fn draw_opaque(&self, inputs: &PassInputs<'_>, objects: &[DrawnObject<'_>]) {
        let PassInputs { picture, buffers, viewport, .. } = *inputs;
        let program = &self.solid_program;
        self.use_camera_and_sun(program, inputs);
        program.use_uniform("eye", gpu_vector(picture.camera.eye()));
        for object in objects {
            if object.picture.clip_plane.is_some() {
                self.draw_caps(inputs, object);
            }
            self.use_object(object.picture);
            for call in object.calls.iter().filter(|call| !call.is_transparent()) {
                self.draw_chunks(inputs, object, call);
            }
        }
        self.use_object(picture);
        self.use_plain_material(1.0);
        self.draw_props(program, picture, buffers, viewport);
    }

    /// Relies on the uniforms that [`Self::draw_opaque`] has left in the solid program.
    fn draw_transparent(&self, inputs: &PassInputs<'_>, objects: &[DrawnObject<'_>]) {
        self.use_camera_and_sun(&self.solid_program, inputs);
        for object in objects {
            self.use_object(object.picture);
            // The batch of cuts is last in the list. It must be drawn first, as it lies behind the outsides.
            for call in object.calls.iter().rev().filter(|call| call.is_transparent()) {
                self.draw_chunks(inputs, object, call);
            }
        }
        if let Some(barrier) = inputs.picture.frame.barrier {
            self.draw_barrier(inputs, barrier);
        }
    }

    /// Gives the solid program what holds for all of an object's draw calls.
    fn use_object(&self, picture: &ObjectPicture) {
        let program = &self.solid_program;
        program.use_uniform("chunkWidth", picture.meshes.chunk_width);
        program.use_uniform("hasNaturalLight", f32::from(has_natural_colors(picture)));
        use_section_colors(program, picture);
        use_clip_plane(program, picture);
    }

    fn draw_chunks(&self, inputs: &PassInputs<'_>, object: &DrawnObject<'_>, call: &DrawCall<'_>) {
        let program = &self.solid_program;
        self.textures.use_material(program, &call.material);
        program.use_uniform("isTextured", f32::from(object.picture.overlay == Overlay::Look));
        call.draw(program, object.buffers, Cull::Back, inputs.viewport);
    }

    /// Closes the chunks that the clip plane cuts open. Through the opening one sees a chunk's far walls
    /// from inside. Drawn in one flat colour, they look like a face in the plane.
    fn draw_caps(&self, inputs: &PassInputs<'_>, object: &DrawnObject<'_>) {
        const BRIGHTNESS_VARIATION: f32 = 0.3;
        let DrawnObject { picture, buffers, .. } = *object;
        let program = &self.solid_program;
        self.use_object(picture);
        // This is enough to bring a wall in front of the neighbour's wall that lies against it.
        program.use_uniform_if_required("capOffset", picture.meshes.chunk_width / 200.0);
        self.use_plain_material(1.0);
        use_chunks(program, buffers);

        // Brightness is all that tells caps apart, but it must not falsify an overlay's colours.
        let variation = if has_natural_colors(picture) {
            BRIGHTNESS_VARIATION
        } else {
            BRIGHTNESS_VARIATION / 4.0
        };
        program.use_uniform("brightnessVariation", variation);
        program.use_uniform("materialSet", ALL_MATERIAL_SETS);
        program.use_uniform("hidesIntactCuts", 0.0_f32);
        program.use_uniform("seamOpacity", 0.0_f32);

        let from_inside = RenderStates { cull: Cull::Front, ..RenderStates::default() };
        for (_, triangles) in &buffers.vertices.batches {
            triangles.draw(program, from_inside, inputs.viewport);
        }
    }

    fn draw_ground(&self, inputs: &PassInputs<'_>) {
        let picture = inputs.picture;
        let ground_color = Color(if picture.dark { [70, 74, 82] } else { [204, 207, 211] });
        let grid_color = Color(if picture.dark { [94, 99, 109] } else { [168, 173, 181] });

        let program = &self.ground_program;
        self.use_camera_and_sun(program, inputs);
        program.use_uniform("disc", gpu_vector(picture.camera.target.with_z(inputs.ground_radius)));
        program.use_uniform("gridStep", picture.grid_step() as f32);
        program.use_uniform("groundColor", srgb_vector(ground_color));
        program.use_uniform("gridColor", srgb_vector(grid_color));
        program.use_uniform("skyColor", sky_color(picture));
        program.use_vertex_attribute("corner", &self.ground_quad);
        program.draw_arrays(
            RenderStates::default(),
            inputs.viewport,
            self.ground_quad.vertex_count(),
        );
    }

    fn draw_bond_graph(&self, inputs: &PassInputs<'_>) {
        let PassInputs { picture, buffers, viewport, view_projection, .. } = *inputs;
        // Lines are 1.7 pixels wide, and grow with the image once it is tall enough.
        let half_width = (1.7 / viewport.height as f32).max(1.0 / 450.0);
        let program = &self.bond_program;
        program.use_uniform("viewProjection", view_projection);
        program.use_uniform("halfWidth", vec2(half_width / viewport.aspect(), half_width));
        buffers.use_tables(program);
        use_clip_plane(program, picture);

        // Bonds are inside the chunks, so they are drawn through them.
        let on_top = RenderStates { depth_test: DepthTest::Always, ..RenderStates::default() };
        buffers.vertices.draw_bond_lines(program, on_top, viewport);
    }

    /// Draws the balls, the holes in a crumpling body and the figure, with the solid or the shadow program.
    fn draw_props(
        &self,
        program: &Program,
        picture: &Picture,
        buffers: &ObjectBuffers,
        viewport: Viewport,
    ) {
        let states = RenderStates { cull: Cull::Back, ..RenderStates::default() };
        let draw =
            |triangles: &TriangleBuffers, translation: glam::Vec3, scale: f32, color: Color| {
                let pose = Pose { translation, ..Pose::default() };
                use_prop(program, buffers, pose, glam::Vec3::splat(scale), color);
                triangles.draw(program, states, viewport);
            };
        for ball in &picture.frame.balls {
            draw(&self.ball, ball.center, ball.radius, BALL_COLOR);
        }
        for (_, ObjectPicture { frame, .. }) in picture.shown_objects() {
            let holes = frame.dents.iter().flat_map(|dents| dents.holes());
            for hole in holes.filter(|hole| frame.piece_of[hole.chunk.index()] == PieceId::MAIN) {
                let rotation =
                    glam::DQuat::from_rotation_arc(glam::DVec3::Z, hole.normal).as_quat();
                let on_the_body = Pose { translation: hole.point.as_vec3(), rotation };
                let pose = frame.poses[PieceId::MAIN.index()] * on_the_body;
                let scale = glam::vec3(hole.radius, hole.radius, HOLE_HEIGHT);
                use_prop(program, buffers, pose, scale, HOLE_COLOR);
                self.ball.draw(program, states, viewport);
            }
        }
        if picture.staging().has_figure {
            let position = Staging::figure_position(picture.bounds()).as_vec3();
            draw(&self.figure, position, 1.0, FIGURE_COLOR);
        }
    }

    /// The barrier is see-through, as it often stands between the camera and the damage.
    fn draw_barrier(&self, inputs: &PassInputs<'_>, barrier: Barrier) {
        let (triangles, opacity) =
            if barrier.is_pole { (&self.pole, 0.8) } else { (&self.block, 0.25) };
        let states = RenderStates {
            cull: Cull::Back,
            blend: Blend::TRANSPARENCY,
            ..RenderStates::default()
        };
        self.use_plain_material(opacity);
        use_prop(
            &self.solid_program,
            inputs.buffers,
            barrier.pose,
            barrier.half_size,
            BARRIER_COLOR,
        );
        triangles.draw(&self.solid_program, states, inputs.viewport);
    }

    fn use_camera_and_sun(&self, program: &Program, inputs: &PassInputs<'_>) {
        program.use_uniform("viewProjection", inputs.view_projection);
        program.use_uniform("sunViewProjection", inputs.sun.view_projection);
        program.use_uniform("shadowTexelSize", inputs.sun.texel_size);
        program.use_uniform_if_required("toSun", gpu_vector(inputs.sun.direction));
        program.use_depth_texture("shadowMap", &self.shadow_map);
    }

    /// Gives the solid program an untextured material in the prop's or the chunk's own colour.
    fn use_plain_material(&self, opacity: f32) {
        let alpha = if opacity < 1.0 { AlphaMode::Blend } else { AlphaMode::Opaque };
        let material = SurfaceMaterial {
            color: glam::Vec3::ONE.extend(opacity),
            alpha,
            ..SurfaceMaterial::plain("")
        };
        let program = &self.solid_program;
        self.textures.use_material(program, &material);
        program.use_uniform("isTextured", 0.0_f32);
        program.use_uniform("isTinted", 1.0_f32);
        program.use_uniform("isInterior", 0.0_f32);
    }
}

/// Whether the colours are those of the materials, and not values to be read against a legend.
fn has_natural_colors(picture: &ObjectPicture) -> bool {
    matches!(picture.overlay, Overlay::Look | Overlay::Material)
}
