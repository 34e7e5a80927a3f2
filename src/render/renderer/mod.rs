//! Keeps the GL resources, and draws a picture again only when it has changed.

mod buffers;
mod coats;
mod looks;
mod passes;

use std::{convert::Infallible, sync::Arc};

use blastlab_core::study::Outcome;
use three_d::{
    ClearState, ColorTexture, Context, CopyEffect, CoreError, Interpolation, RenderTarget,
    RenderTargetMultisample, ScissorBox, Texture2D, Viewport, Wrapping,
};

use self::{buffers::AssetBuffers, passes::Passes};
use super::{Image, Picture};

/// The most that every OpenGL 3.3 driver must offer. Asking for more can fail without a word.
const SAMPLES: u32 = 4;

struct Canvas {
    multisampled: RenderTargetMultisample<[u8; 4], f32>,
    finished: Texture2D,
}

impl Canvas {
    fn new(context: &Context, Viewport { width, height, .. }: Viewport) -> Self {
        let (nearest, clamp) = (Interpolation::Nearest, Wrapping::ClampToEdge);
        Self {
            multisampled: RenderTargetMultisample::new(context, width, height, SAMPLES),
            finished: Texture2D::new_empty::<[u8; 4]>(
                context, width, height, nearest, nearest, None, clamp, clamp,
            ),
        }
    }
}

pub(crate) struct Renderer {
    context: Context,
    passes: Passes,
    buffers: Option<AssetBuffers>,
    canvas: Option<Canvas>,
    /// What the canvas holds.
    drawn: Option<Picture>,
}

impl Renderer {
    pub fn new(gl: Arc<three_d::context::Context>) -> Result<Self, CoreError> {
        let context = Context::from_gl_context(gl)?;
        Ok(Self {
            passes: Passes::new(&context)?,
            context,
            buffers: None,
            canvas: None,
            drawn: None,
        })
    }

    /// Shows `picture` in the part of `viewport` that is inside `clip`, on a screen of this size.
    pub fn show(
        &mut self,
        picture: &Picture,
        screen: [u32; 2],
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
        RenderTarget::screen(&context, screen[0], screen[1]).apply_screen_effect_partially(
            clip,
            &CopyEffect::default(),
            three_d::Camera::new_2d(viewport),
            &[],
            Some(ColorTexture::Single(texture)),
            None,
        );
    }

    /// The PNGs of a run for the HTML report.
    pub fn before_and_after(&mut self, outcome: &Outcome) -> Option<[Vec<u8>; 2]> {
        const SIZE: [u32; 2] = [720, 400];
        let pictures = Picture::of_outcome(outcome, outcome.usual_top(), SIZE, false);
        let [before, after] = pictures.map(|picture| self.image(&picture, SIZE).to_png().ok());
        Some([before?, after?])
    }

    pub fn image(&mut self, picture: &Picture, size @ [width, height]: [u32; 2]) -> Image {
        let texture = self.draw(picture, Viewport::new_at_origo(width, height));
        let image = Image { size, pixels: texture.as_color_target(None).read() };
        // The window's own drawing expects its framebuffer to be the one that is bound.
        let Ok(_) =
            RenderTarget::screen(&self.context, width, height).write::<Infallible>(|| Ok(()));
        image
    }

    fn draw(&mut self, picture: &Picture, size: Viewport) -> &Texture2D {
        let fits = |canvas: &Canvas| canvas.finished.as_color_target(None).viewport() == size;
        let resized = self.canvas.take_if(|canvas| !fits(canvas)).is_some();
        let canvas = self.canvas.get_or_insert_with(|| Canvas::new(&self.context, size));
        let before = self.drawn.replace(picture.clone());
        if !resized && before.as_ref().is_some_and(|before| before.looks_like(picture)) {
            return &canvas.finished;
        }

        self.buffers.take_if(|buffers| !Arc::ptr_eq(&buffers.meshes, &picture.meshes));
        let buffers = self.buffers.get_or_insert_with(|| AssetBuffers::new(&self.context, picture));
        buffers.update(picture);
        self.passes.prepare(picture, buffers);
        if !before.is_some_and(|before| before.is_posed_like(picture)) {
            self.passes.draw_shadows(picture, buffers);
        }
        let [red, green, blue] = passes::sky_color(picture).into();
        let Ok(target) = canvas
            .multisampled
            .clear(ClearState::color_and_depth(red, green, blue, 1.0, 1.0))
            .write::<Infallible>(|| {
                self.passes.draw_scene(picture, buffers, size);
                Ok(())
            });
        target.resolve_color_to(&canvas.finished.as_color_target(None));
        &canvas.finished
    }
}
