//! SVG as PNG, in a font that is built in, so that it looks the same on every machine.

use std::io;

use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{self, Font, FontData, FontKey};

use super::canvas::ZOOM;

struct DejaVuSans;

impl usvg::FontResolver for DejaVuSans {
    fn select_font(&self, _: &Font) -> Option<FontKey> {
        Some(FontKey(0))
    }

    fn select_fallback(&self, _: char, _: &Font, _: &[FontKey]) -> Option<FontKey> {
        None
    }

    fn load(&self, _: FontKey) -> Option<FontData> {
        Some(FontData::new(include_bytes!("../../../data/fonts/DejaVuSans.ttf"), 0))
    }
}

pub(super) fn render(svg: &str) -> io::Result<Vec<u8>> {
    let resolvers = usvg::Resolvers { font: &DejaVuSans, ..Default::default() };
    let tree = usvg::Tree::from_str(svg, &Default::default(), &resolvers).map_err(io::Error::other)?;
    let [width, height] = [tree.size().width(), tree.size().height()].map(|side| side as u32 * ZOOM as u32);
    let mut pixmap = Pixmap::new(width, height).ok_or(io::ErrorKind::InvalidData)?;
    resvg::render(&tree, Transform::from_scale(ZOOM as f32, ZOOM as f32), &mut pixmap.as_mut());
    pixmap.encode_png().map_err(io::Error::other)
}
