//! RSS in all its versions, and Atom 0.3 and 1.0. Their names differ, but do not clash, so one table serves.

use super::{Feed, Item, Written};
use crate::regex;
use crate::web::xml::{Piece, Tag, pieces, without_prefix};

pub fn read(xml: &str) -> Option<Feed> {
    // Servers put warnings before the root.
    let root = regex!(r"(?-u)<(rss|(\w+:)?feed|rdf:RDF)[\s>]").find(xml)?;
    let is_atom = root.as_str().contains("feed");
    let mut pieces = pieces(&xml[root.start()..]);
    let (mut feed, mut item) = (Feed::default(), None);
    pieces.next();
    while let Some(piece) = pieces.next() {
        match piece {
            Piece::Start(tag) if is_item(tag.name()) => item = Some(Item::default()),
            // An item that the size cap has cut through never ends, and is left out.
            Piece::End(name) if is_item(&name) => feed.items.extend(item.take()),
            Piece::Start(tag) if !matches!(tag.name(), "channel" | "media:group") => {
                let inside = Inside::read(&tag, &mut pieces);
                item.as_mut().unwrap_or(&mut feed.head).set(&tag, inside, is_atom);
            }
            _ => {}
        }
    }
    Some(feed)
}

fn is_item(name: &str) -> bool {
    matches!(name, "item" | "entry" | "atom:entry")
}

/// The content of one field.
#[derive(Default)]
struct Inside {
    /// With its elements written out again, since XHTML content is not escaped.
    source: String,
    has_elements: bool,
    /// The text of a `name` element, which an Atom author has.
    name: Option<String>,
}

impl Inside {
    fn read<'a>(field: &Tag<'_>, pieces: &mut impl Iterator<Item = Piece<'a>>) -> Self {
        let is_xhtml = field.attribute("type").is_some_and(|kind| kind.contains("xhtml"));
        let (mut inside, mut depth, mut last_start) = (Self::default(), 1, 0);
        for piece in pieces {
            match piece {
                Piece::Text(text) if is_xhtml => inside.source.push_str(&htmlize::escape_text(text)),
                Piece::Text(text) => inside.source.push_str(&text),
                Piece::Start(tag) => {
                    depth += usize::from(tag.name() == field.name());
                    inside.source.push_str(&tag.source());
                    (inside.has_elements, last_start) = (true, inside.source.len());
                }
                Piece::End(name) if name == field.name() && depth == 1 => break,
                Piece::End(name) => {
                    depth -= usize::from(name == field.name());
                    if matches!(without_prefix(&name), "name") && inside.name.is_none() {
                        inside.name = Some(inside.source[last_start..].to_owned());
                    }
                    // HTML would read `</br>` as a second break.
                    inside.source.extend(["</", &name, ">"].into_iter().filter(|_| name != "br"));
                }
            }
        }
        inside
    }
}

impl Item {
    /// The first of two fields with one meaning counts.
    fn set(&mut self, tag: &Tag<'_>, inside: Inside, is_atom: bool) {
        let stated = tag.attribute("type");
        let is_markup = inside.has_elements || stated.as_ref().map_or(!is_atom, |kind| kind.contains("html"));
        let Inside { source, has_elements, name } = inside;
        let text = |field: &mut Option<String>, value: Option<String>| {
            *field = field.take().or(value.filter(|value| !value.trim().is_empty()));
        };
        let written = |field: &mut Written, source| {
            if field.source.trim().is_empty() {
                *field = Written { source, is_markup };
            }
        };
        match tag.name().trim_start_matches("atom:") {
            "title" | "dc:title" => written(&mut self.title, source),
            "link" if tag.attribute("rel").is_none_or(|rel| rel == "alternate") => {
                text(&mut self.link, tag.attribute("href").or(Some(source)))
            }
            "id" | "guid" => text(&mut self.id, Some(source)),
            "pubDate" | "published" | "issued" | "dc:date" => text(&mut self.published, Some(source)),
            "updated" | "modified" => text(&mut self.updated, Some(source)),
            "author" | "dc:creator" | "itunes:author" => {
                text(&mut self.author, name.or((!has_elements).then_some(source)))
            }
            "description" | "summary" | "dc:description" | "media:description" => written(&mut self.summary, source),
            "content" | "content:encoded" => written(&mut self.content, source),
            _ => {}
        }
    }
}
