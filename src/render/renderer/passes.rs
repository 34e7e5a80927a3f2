//! The draw calls: the shadow map, then the asset, the ground and the bond graph.

use std::convert::Infallible;

use blastlab_core::{
    material::Color,
    sections::Cell,
    sim::{Barrier, Pose},
};
use blastlab_geometry::{Alpha, Look};
use glam::{DMat3, DMat4, DVec3};
use three_d::{
    Blend, ClearState, Context, CoreError, Cull, DepthTest, DepthTexture2D, Mat4, Point3, Program,
    RenderStates, Vec2, Vec3, Vec4, VertexBuffer, Viewport, Wrapping, WriteMask, vec2, vec3,
};

use super::{
    Picture,
    buffers::{AssetBuffers, TriangleBuffers},
    coats::{Call, calls},
    looks::Looks,
};
use crate::render::{Overlay, Staging, mesh::vector, props, table::shades};

const SHADOW_MAP_SIZE: u32 = 1536;
const BALL_COLOR: Color = Color([226, 112, 48]);
const BARRIER_COLOR: Color = Color([190, 200, 215]);
const FIGURE_COLOR: Color = Color([104, 132, 170]);

pub(super) fn sky_color(picture: &Picture) -> Vec3 {
    shades(Color(if picture.dark { [31, 34, 40] } else { [226, 230, 236] }))
}

pub(super) struct Passes {
    depth: Program,
    solid: Program,
    ground: Program,
    bond: Program,
    looks: Looks,
    shadow_map: DepthTexture2D,
    square: VertexBuffer<Vec2>,
    ball: TriangleBuffers,
    figure: TriangleBuffers,
    block: TriangleBuffers,
    pole: TriangleBuffers,
}

impl Passes {
    pub fn new(context: &Context) -> Result<Self, CoreError> {
        macro_rules! source {
            ($($file:literal),+) => { concat!($(include_str!(concat!("../shaders/", $file))),+) };
        }
        let program = |vertex, fragment| Program::from_source(context, vertex, fragment);
        let square = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)];
        let (size, clamp) = (SHADOW_MAP_SIZE, Wrapping::ClampToEdge);
        Ok(Self {
            depth: program(source!("table.glsl", "solid.vert"), source!("depth.frag"))?,
            solid: program(
                source!("table.glsl", "solid.vert"),
                source!("light.glsl", "solid.frag"),
            )?,
            ground: program(source!("ground.vert"), source!("light.glsl", "ground.frag"))?,
            bond: program(source!("table.glsl", "bond.vert"), source!("bond.frag"))?,
            looks: Looks::new(context),
            shadow_map: DepthTexture2D::new::<f32>(context, size, size, clamp, clamp),
            square: VertexBuffer::new_with_data(context, &square.map(Vec2::from)),
            ball: TriangleBuffers::new(context, &props::ball()),
            figure: TriangleBuffers::new(context, &props::figure()),
            block: TriangleBuffers::new(context, &props::block()),
            pole: TriangleBuffers::new(context, &props::pole()),
        })
    }

    pub fn prepare(&mut self, picture: &Picture, buffers: &AssetBuffers) {
        self.looks.prepare(calls(picture, buffers).iter().map(|it| &it.look));
    }

    pub fn draw_shadows(&self, picture: &Picture, buffers: &AssetBuffers) {
        let target = self.shadow_map.as_depth_target();
        let Ok(_) = target.clear(ClearState::depth(1.0)).write::<Infallible>(|| {
            self.depth.use_uniform("viewProjection", Sun::over(picture).view_projection);
            self.depth.use_uniform_if_required("eye", vector(picture.camera.eye()));
            use_cut(&self.depth, picture, false);
            let opaque =
                calls(picture, buffers).into_iter().filter(|it| it.look.alpha != Alpha::Blend);
            // Through a cut the sun sees the chunks from inside.
            let cull = if picture.cut.is_some() { Cull::None } else { Cull::Back };
            for call in opaque {
                self.looks.apply_to_shadow(&self.depth, &call.look);
                draw_chunks(&self.depth, &call, buffers, cull, target.viewport());
            }
            self.looks.apply_to_shadow(&self.depth, &Look::plain(""));
            self.draw_props(&self.depth, picture, buffers, target.viewport());
            Ok(())
        });
    }

    pub fn draw_scene(&self, picture: &Picture, buffers: &AssetBuffers, viewport: Viewport) {
        let camera = picture.camera;
        let horizon = (camera.distance + picture.meshes.bounds.size().length()) * 2.2;
        let aspect = viewport.aspect();
        let view_projection = camera.view_projection(aspect, horizon as f32 * 3.0);

        let sun = Sun::over(picture);
        let light = |program: &Program| {
            program.use_uniform("viewProjection", view_projection);
            program.use_uniform("sunViewProjection", sun.view_projection);
            program.use_uniform("shadowTexel", sun.texel);
            program.use_uniform_if_required("toSun", vector(sun.direction));
            program.use_depth_texture("shadowMap", &self.shadow_map);
        };

        light(&self.solid);
        self.solid.use_uniform("eye", vector(camera.eye()));
        self.solid.use_uniform("chunkWidth", picture.meshes.chunk_width);
        use_sections(&self.solid, picture);
        let is_natural = matches!(picture.overlay, Overlay::Look | Overlay::Material);
        self.solid.use_uniform("natural", f32::from(is_natural));
        let (clear, opaque): (Vec<_>, Vec<_>) =
            calls(picture, buffers).into_iter().partition(|it| it.look.alpha == Alpha::Blend);
        let draw = |call: &Call<'_>| {
            self.looks.apply(&self.solid, &call.look);
            self.solid.use_uniform("textured", f32::from(picture.overlay == Overlay::Look));
            draw_chunks(&self.solid, call, buffers, Cull::Back, viewport);
        };
        if picture.cut.is_some() {
            self.draw_cut(picture, buffers, viewport);
        }
        use_cut(&self.solid, picture, false);
        opaque.iter().for_each(draw);
        self.use_plain_look(1.0);
        self.draw_props(&self.solid, picture, buffers, viewport);

        let [ground, grid] = match picture.dark {
            true => [[70, 74, 82], [94, 99, 109]],
            false => [[204, 207, 211], [168, 173, 181]],
        };
        light(&self.ground);
        self.ground.use_uniform("disc", vector(camera.target.with_z(horizon)));
        self.ground.use_uniform("gridStep", picture.grid_step() as f32);
        self.ground.use_uniform("groundColor", shades(Color(ground)));
        self.ground.use_uniform("gridColor", shades(Color(grid)));
        self.ground.use_uniform("skyColor", sky_color(picture));
        self.ground.use_vertex_attribute("corner", &self.square);
        self.ground.draw_arrays(RenderStates::default(), viewport, self.square.vertex_count());

        light(&self.solid);
        // The cuts first, as they lie behind the outsides.
        clear.iter().rev().for_each(draw);
        if let Some(barrier) = picture.frame.barrier {
            self.draw_barrier(barrier, buffers, viewport);
        }
        if picture.overlay == Overlay::Bonds && !picture.asset.bonds().is_empty() {
            let half_width = (1.7 / viewport.height as f32).max(1.0 / 450.0);
            self.bond.use_uniform("viewProjection", view_projection);
            self.bond.use_uniform("halfWidth", vec2(half_width / aspect, half_width));
            buffers.use_tables(&self.bond);
            use_cut(&self.bond, picture, false);
            // Bonds are inside the chunks, so they are drawn through them.
            let through = RenderStates { depth_test: DepthTest::Always, ..RenderStates::default() };
            buffers.draw_lines(&self.bond, through, viewport);
        }
    }

    /// Through the cutting plane one sees the insides of the chunks' far walls. Each in one flat
    /// colour, they look like faces in that plane.
    fn draw_cut(&self, picture: &Picture, buffers: &AssetBuffers, viewport: Viewport) {
        const VARIETY: f32 = 0.3;
        use_cut(&self.solid, picture, true);
        self.use_plain_look(1.0);
        use_prop(&self.solid, buffers, Pose::default(), glam::Vec3::ZERO, Color([0; 3]));
        let variety = if matches!(picture.overlay, Overlay::Look | Overlay::Material) {
            VARIETY
        } else {
            VARIETY / 4.0
        };
        for (name, value) in
            [("finish", -1.0), ("hidesSealed", 0.0), ("variety", variety), ("seams", 0.0)]
        {
            self.solid.use_uniform(name, value);
        }
        let from_inside = RenderStates { cull: Cull::Front, ..RenderStates::default() };
        buffers
            .batches
            .iter()
            .for_each(|(_, triangles)| triangles.draw(&self.solid, from_inside, viewport));
    }

    fn use_plain_look(&self, opacity: f32) {
        let alpha = if opacity < 1.0 { Alpha::Blend } else { Alpha::Opaque };
        self.looks.apply(
            &self.solid,
            &Look { color: glam::Vec3::ONE.extend(opacity), alpha, ..Look::plain("") },
        );
        for (name, value) in [("textured", 0.0_f32), ("tinted", 1.0), ("cut", 0.0)] {
            self.solid.use_uniform(name, value);
        }
    }

    fn draw_props(
        &self,
        program: &Program,
        picture: &Picture,
        buffers: &AssetBuffers,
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
        if picture.staging().has_figure {
            draw(
                &self.figure,
                Staging::figure_beside(picture.bounds()).as_vec3(),
                1.0,
                FIGURE_COLOR,
            );
        }
    }

    /// See-through, as it often stands between the camera and the damage.
    fn draw_barrier(&self, barrier: Barrier, buffers: &AssetBuffers, viewport: Viewport) {
        let states = RenderStates {
            cull: Cull::Back,
            blend: Blend::TRANSPARENCY,
            ..RenderStates::default()
        };
        self.use_plain_look(if barrier.is_pole { 0.8 } else { 0.25 });
        use_prop(&self.solid, buffers, barrier.pose, barrier.half_size, BARRIER_COLOR);
        if barrier.is_pole { &self.pole } else { &self.block }.draw(&self.solid, states, viewport);
    }
}

fn use_cut(program: &Program, picture: &Picture, is_for_its_faces: bool) {
    let plane = picture.cut.map_or(glam::DVec4::ZERO, |it| it.normal.extend(it.offset));
    program.use_uniform("cutPlane", Vec4::from(plane.as_vec4().to_array()));
    // Enough to bring a wall before that of the neighbour which lies against it.
    let inset = if is_for_its_faces { picture.meshes.chunk_width / 200.0 } else { 0.0 };
    program.use_uniform_if_required("cutInset", inset);
}

fn use_sections(program: &Program, picture: &Picture) {
    let mut colors = [Vec4::from([0.0; 4]); Cell::COUNT];
    if let (Some((grid, own)), Overlay::Sections) = (&picture.sections, picture.overlay) {
        let middle = DVec3::from([0, 1, 2].map(|axis| grid.planes(axis)[2]));
        let turn = DMat3::from_diagonal(middle.recip()) * grid.axes().transpose();
        let to_sections = DMat4::from_mat3_translation(turn, grid.to_local(DVec3::ZERO) / middle);
        program.use_uniform("toSections", Mat4::from(to_sections.as_mat4().to_cols_array_2d()));
        for (color, own) in colors.iter_mut().zip(own) {
            *color = own.map_or(*color, |it| shades(it).extend(1.0));
        }
    }
    program.use_uniform_array("sectionColors", &colors);
}

fn draw_chunks(
    program: &Program,
    call: &Call<'_>,
    buffers: &AssetBuffers,
    cull: Cull,
    viewport: Viewport,
) {
    let is_clear = call.look.alpha == Alpha::Blend;
    // A chunk is closed, so the backs of its faces show only through the holes of a cut-out.
    let shows_backs = call.look.is_double_sided && matches!(call.look.alpha, Alpha::Mask(_));
    let cull = if shows_backs { Cull::None } else { cull };
    let mut states = RenderStates { cull, ..RenderStates::default() };
    if is_clear {
        // This blend leaves the picture's own alpha at 1. A GIF would have holes where it is not.
        (states.blend, states.write_mask) = (Blend::TRANSPARENCY, WriteMask::COLOR);
    }
    use_prop(program, buffers, Pose::default(), glam::Vec3::ZERO, Color([0; 3]));
    program.use_uniform("finish", call.finish.map_or(-1.0, |it| it as f32));
    program.use_uniform("hidesSealed", f32::from(is_clear || call.is_behind_holes));
    program.use_uniform_if_required("uvScale", Vec2::from(call.uv_scale.to_array()));
    program.use_uniform_if_required("tinted", f32::from(call.is_tinted));
    program.use_uniform_if_required("variety", call.variety);
    program.use_uniform_if_required("seams", call.seams);
    program.use_uniform_if_required("cut", f32::from(call.is_a_cut));
    call.triangles.draw(program, states, viewport);
}

fn use_prop(
    program: &Program,
    buffers: &AssetBuffers,
    pose: Pose,
    scale: glam::Vec3,
    color: Color,
) {
    buffers.use_tables(program);
    program.use_uniform("propPosition", Vec3::from(pose.translation.to_array()));
    program.use_uniform("propRotation", Vec4::from(pose.rotation.to_array()));
    program.use_uniform("propScale", Vec3::from(scale.to_array()));
    program.use_uniform_if_required("propColor", shades(color));
}

struct Sun {
    /// Towards it.
    direction: DVec3,
    view_projection: Mat4,
    /// The width of a shadow map texel, in metres.
    texel: f32,
}

impl Sun {
    /// Covers the asset and the ground round it. Debris that flies further casts no shadow, which
    /// is better than blurring all shadows to take it in.
    fn over(picture: &Picture) -> Self {
        let bounds = picture.bounds();
        let center = bounds.center() + Picture::travel(&picture.asset, &picture.frame);
        let reach = (bounds.size().length() * 1.2 + 1.0) as f32;
        let projection = three_d::ortho(-reach, reach, -reach, reach, -3.0 * reach, 3.0 * reach);
        let direction = picture.staging().to_sun;
        Self {
            direction,
            view_projection: projection * looking(center + direction, center),
            texel: 2.0 * reach / SHADOW_MAP_SIZE as f32,
        }
    }
}

fn looking(from: DVec3, at: DVec3) -> Mat4 {
    let point = |point: DVec3| Point3::from(point.as_vec3().to_array());
    Mat4::look_at_rh(point(from), point(at), vec3(0.0, 0.0, 1.0))
}
