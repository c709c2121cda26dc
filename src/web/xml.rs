//! XML as sites send it: with bare ampersands, HTML's entities, unmatched end tags, or its end cut off.

use std::borrow::Cow;

use quick_xml::events::{BytesStart, Event};

/// The reader keeps no tree and does not recurse, so nesting costs nothing.
pub enum Piece<'a> {
    Start(Tag<'a>),
    /// The qualified name.
    End(String),
    Text(Cow<'a, str>),
}

pub struct Tag<'a>(BytesStart<'a>);

impl Tag<'_> {
    /// With its prefix.
    pub fn name(&self) -> &str {
        self.0.name().into_inner()
    }

    pub fn attribute(&self, name: &str) -> Option<String> {
        let mut attributes = self.0.html_attributes();
        let found = attributes.with_checks(false).flatten().find(|attribute| attribute.key.into_inner() == name)?;
        Some(htmlize::unescape_attribute(&*found.value).into_owned())
    }

    /// As it was written.
    pub fn source(&self) -> String {
        format!("<{}>", &*self.0)
    }
}

pub fn without_prefix(name: &str) -> &str {
    name.rsplit(':').next().unwrap_or(name)
}

/// The name of the one element that holds all of the document, or of the part of it that is given.
pub fn root_name(xml: &str) -> Option<String> {
    let mut pieces = pieces(xml.trim_start_matches('\u{feff}'))
        .filter(|piece| !matches!(piece, Piece::Text(text) if text.trim().is_empty()));
    let Piece::Start(root) = pieces.next()? else { return None };
    let mut depth = 1;
    pieces.find(|piece| {
        match piece {
            Piece::Start(_) => depth += 1,
            Piece::End(_) => depth -= 1,
            Piece::Text(_) => {}
        }
        depth == 0
    });
    pieces.next().is_none().then(|| without_prefix(root.name()).to_owned())
}

/// Ends where the document does, or where it can no longer be read.
pub fn pieces(xml: &str) -> impl Iterator<Item = Piece<'_>> {
    let mut reader = quick_xml::Reader::from_str(xml);
    let config = reader.config_mut();
    (config.allow_dangling_amp, config.allow_unmatched_ends) = (true, true);
    (config.check_end_names, config.expand_empty_elements) = (false, true);
    std::iter::from_fn(move || {
        loop {
            return Some(match reader.read_event().ok()? {
                Event::Start(tag) => Piece::Start(Tag(tag)),
                Event::End(tag) => Piece::End(tag.name().into_inner().to_owned()),
                Event::Text(text) => Piece::Text(text.into_inner()),
                Event::CData(text) => Piece::Text(text.into_inner()),
                Event::GeneralRef(name) => Piece::Text(htmlize::unescape_attribute(format!("&{};", &*name))),
                Event::Eof => return None,
                _ => continue,
            });
        }
    })
}
