//! Owns the GL resources, and draws a picture again only when it has changed.

mod buffers;
mod draw_calls;
mod materials;
mod passes;
mod sun;
mod uniforms;

use std::{convert::Infallible, sync::Arc};

use blastlab_core::study::Outcome;
use three_d::{
    ClearState, ColorTexture, Context, CopyEffect, CoreError, RenderTarget,
    RenderTargetMultisample, ScissorBox, Texture2D, Viewport,
};

use self::{buffers::ObjectBuffers, passes::Passes};
use super::{Image, Picture, table::unfiltered_texture};

/// The multisampling that every OpenGL 3.3 driver must offer. Asking for more can fail silently.
const SAMPLES: u32 = 4;

/// The offscreen target that a picture is drawn to, and that keeps it until it changes.
struct Canvas {
    multisampled: RenderTargetMultisample<[u8; 4], f32>,
    resolved: Texture2D,
}

impl Canvas {
    fn new(context: &Context, Viewport { width, height, .. }: Viewport) -> Self {
        Self {
            multisampled: RenderTargetMultisample::new(context, width, height, SAMPLES),
            resolved: unfiltered_texture::<[u8; 4]>(context, width, height),
        }
    }

    fn size(&self) -> Viewport {
        self.resolved.as_color_target(None).viewport()
    }
}

pub(crate) struct Renderer {
    context: Context,
    passes: Passes,
    /// The buffers of each object that was drawn last.
    buffers: Vec<ObjectBuffers>,
    canvas: Option<Canvas>,
    /// The picture that is on the canvas and in the shadow map.
    last_drawn: Option<Picture>,
}

impl Renderer {
    /// Compiles the shaders. The GL context must be current.
    pub fn new(gl: Arc<three_d::context::Context>) -> Result<Self, CoreError> {
        let context = Context::from_gl_context(gl)?;
        Ok(Self {
            passes: Passes::new(&context)?,
            context,
            buffers: Vec::new(),
            canvas: None,
            last_drawn: None,
        })
    }

    /// Shows `picture` on the screen, in the part of `viewport` that is inside `clip`.
    pub fn show(
        &mut self,
        picture: &Picture,
        screen_size: [u32; 2],
        viewport: Viewport,
        clip: ScissorBox,
    ) {
        let clip = clip.intersection(viewport);
        // An empty scissor box would mean no clipping at all.
        if clip.width == 0 || clip.height == 0 {
            return;
        }

        let context = self.context.clone();
        let texture = self.draw(picture, Viewport::new_at_origo(viewport.width, viewport.height));
        let [screen_width, screen_height] = screen_size;
        RenderTarget::screen(&context, screen_width, screen_height).apply_screen_effect_partially(
            clip,
            &CopyEffect::default(),
            three_d::Camera::new_2d(viewport),
            &[],
            Some(ColorTexture::Single(texture)),
            None,
        );
    }

    /// PNGs of the first and the last frame of a run, for the HTML report.
    pub fn before_and_after(&mut self, outcome: &Outcome) -> Option<[Vec<u8>; 2]> {
        const SIZE: [u32; 2] = [720, 400];
        let pictures = Picture::of_outcome(outcome, outcome.usual_top(), SIZE, false);
        let [before, after] = pictures.map(|picture| self.image(&picture, SIZE).to_png().ok());
        Some([before?, after?])
    }

    /// Draws `picture` at `size` pixels, and reads it back from the GPU.
    pub fn image(&mut self, picture: &Picture, size: [u32; 2]) -> Image {
        let [width, height] = size;
        let texture = self.draw(picture, Viewport::new_at_origo(width, height));
        let image = Image { size, pixels: texture.as_color_target(None).read() };
        // An empty write binds the screen's framebuffer again, as the window's own drawing expects.
        let Ok(_) =
            RenderTarget::screen(&self.context, width, height).write::<Infallible>(|| Ok(()));
        image
    }

    /// Brings the canvas up to date, and returns its texture.
    fn draw(&mut self, picture: &Picture, size: Viewport) -> &Texture2D {
        let is_resized = self.canvas.take_if(|canvas| canvas.size() != size).is_some();
        let canvas = self.canvas.get_or_insert_with(|| Canvas::new(&self.context, size));
        let previous = self.last_drawn.replace(picture.clone());
        if !is_resized && previous.as_ref().is_some_and(|previous| previous.looks_like(picture)) {
            return &canvas.resolved;
        }

        buffers::update_all(&self.context, &mut self.buffers, picture);
        let buffers = &self.buffers;
        self.passes.upload_textures(picture, buffers);
        if !previous.is_some_and(|previous| previous.has_same_shadows(picture)) {
            self.passes.draw_shadows(picture, buffers);
        }

        let [red, green, blue] = passes::sky_color(picture).into();
        let cleared =
            canvas.multisampled.clear(ClearState::color_and_depth(red, green, blue, 1.0, 1.0));
        let Ok(target) = cleared.write::<Infallible>(|| {
            self.passes.draw_scene(picture, buffers, size);
            Ok(())
        });
        target.resolve_color_to(&canvas.resolved.as_color_target(None));
        &canvas.resolved
    }
}
