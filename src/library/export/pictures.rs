//! Pictures, and their conversion for the formats that cannot hold them.

use std::io::Cursor;

use image::{DynamicImage, ImageFormat};
use resvg::{tiny_skia, usvg};

use crate::web::image::extension_of;

/// A drawing is made this much finer than its size, so that it prints well.
const FINENESS: f32 = 3.0;
const MAX_DRAWN_SIDE: f32 = 3000.0;

pub struct Picture {
    pub bytes: Vec<u8>,
    pub extension: &'static str,
    /// Width and height on a screen, in pixels.
    pub size: Option<(usize, usize)>,
}

impl Picture {
    /// None if the bytes are no image.
    pub fn of(bytes: Vec<u8>) -> Option<Self> {
        let size = imagesize::blob_size(&bytes).ok().map(|size| (size.width, size.height));
        Some(Self {
            extension: extension_of(&bytes)?,
            size: size.filter(|&(width, height)| width > 0 && height > 0),
            bytes,
        })
    }

    /// Every reader and every version of Word shows these.
    pub fn is_classic(&self) -> bool {
        matches!(self.extension, "png" | "jpg" | "gif")
    }

    /// We draw without fonts.
    pub fn has_lettering(&self) -> bool {
        self.extension == "svg" && memchr::memmem::find(&self.bytes, b"<text").is_some()
    }
}

/// As JPEG, or as PNG where it is transparent or a drawing. None for a kind that we cannot read.
pub fn converted(picture: &Picture) -> Option<Picture> {
    if picture.extension == "svg" {
        return drawn(&picture.bytes);
    }
    let (image, mut bytes) = (image::load_from_memory(&picture.bytes).ok()?, Cursor::new(Vec::new()));
    match image.as_rgba8().filter(|pixels| pixels.pixels().any(|pixel| pixel[3] < u8::MAX)) {
        Some(_) => image.write_to(&mut bytes, ImageFormat::Png),
        None => DynamicImage::from(image.into_rgb8())
            .write_with_encoder(image::codecs::jpeg::JpegEncoder::new_with_quality(&mut bytes, 90)),
    }
    .ok()?;
    Picture::of(bytes.into_inner())
}

fn drawn(svg: &[u8]) -> Option<Picture> {
    let mut resolvers = usvg::Resolvers::default();
    // By default it would read any file that the drawing names.
    resolvers.image_href.resolve_string = Box::new(|_, _, _| None);
    let tree = usvg::Tree::from_data(svg, &usvg::Options::default(), &resolvers).ok()?;
    let (width, height) = (tree.size().width(), tree.size().height());
    let scale = FINENESS.min(MAX_DRAWN_SIDE / width.max(height));
    let mut pixels = tiny_skia::Pixmap::new((width * scale).ceil() as u32, (height * scale).ceil() as u32)?;
    resvg::render(&tree, tiny_skia::Transform::from_scale(scale, scale), &mut pixels.as_mut());
    Some(Picture {
        bytes: pixels.encode_png().ok()?,
        extension: "png",
        size: Some((width.ceil() as usize, height.ceil() as usize)),
    })
}
