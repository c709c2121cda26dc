//! The tree as markup that is both HTML and well-formed XML.

use std::fmt::{self, Display, Write};

use scraper::{ElementRef, Node};
use url::{Host, Position, Url};

use super::{Block, Content, Image, Inline, Marks, tex};
use crate::selector;

/// Height over width from which a picture is read by scrolling, and may run over several pages.
pub const LONG_RATIO: f32 = 2.4;

/// Text as XML holds it, in an element or a quoted attribute.
pub struct Escaped<'a>(pub &'a str);

impl Display for Escaped<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_special =
            |c: char| matches!(c, '<' | '>' | '&' | '"' | '\0'..='\x08' | '\x0b'..='\x1f' | '\u{fffe}' | '\u{ffff}');
        let mut done = 0;
        for (at, sign) in self.0.match_indices(is_special) {
            let entity = match sign {
                "<" => "&lt;",
                ">" => "&gt;",
                "&" => "&amp;",
                "\"" => "&quot;",
                _ => "",
            };
            write!(out, "{}{entity}", &self.0[done..at])?;
            done = at + sign.len();
        }
        out.write_str(&self.0[done..])
    }
}

/// A link that leads to the web or to a mailbox, spelt as strict readers demand. Any other is none in a file that is handed on.
pub fn outward(link: &str) -> Option<String> {
    let url = Url::parse(link).ok()?;
    let is_plain = |name: &str| {
        crate::regex!(r"^(?:[a-z0-9](?:[a-z0-9-]*[a-z0-9])?\.)*[a-z](?:[a-z0-9-]*[a-z0-9])?$").is_match(name)
    };
    match (url.scheme(), url.host()) {
        ("http" | "https", Some(Host::Domain(name))) if !is_plain(name) => return None,
        ("http" | "https", _) => {}
        ("mailto", _) if !url.path().is_empty() => {}
        _ => return None,
    }
    let spelt = |part: &str| {
        let strays = crate::regex!(r"%[0-9a-fA-F]{2}|[^a-zA-Z0-9._~:/?@!$&'()*+,;=-]");
        let encode = |found: &regex::Captures<'_>| match found[0].as_bytes() {
            [sign] => format!("%{sign:02X}"),
            _ => found[0].to_owned(),
        };
        strays.replace_all(part, encode).into_owned()
    };
    let fragment = url.fragment().map(|fragment| format!("#{}", spelt(fragment))).unwrap_or_default();
    Some(format!(
        "{}{}{fragment}",
        &url[..Position::BeforePath],
        spelt(&url[Position::BeforePath..Position::AfterQuery])
    ))
}

/// Images get their `url` as it is.
pub fn write(blocks: &[Block], out: &mut String) -> fmt::Result {
    for block in blocks {
        match block {
            Block::Paragraph(inlines, _) | Block::Card(_, inlines) => element(
                "p",
                if is_picture(inlines) {
                    " class=\"picture\""
                } else if is_caption(inlines) {
                    " class=\"caption\""
                } else {
                    ""
                },
                inlines,
                out,
            )?,
            Block::Heading(level, inlines) => element(&format!("h{level}"), "", inlines, out)?,
            Block::List { start, items } => {
                out.push_str(&start.map_or_else(|| "<ul>".to_owned(), |start| format!("<ol start=\"{start}\">")));
                for item in items {
                    out.push_str("<li>");
                    write(item, out)?;
                    out.push_str("</li>");
                }
                out.push_str(if start.is_some() { "</ol>" } else { "</ul>" });
            }
            Block::Quote(inner) => {
                out.push_str("<blockquote>");
                write(inner, out)?;
                out.push_str("</blockquote>");
            }
            Block::Code { text, .. } => write!(out, "<pre><code>{}</code></pre>", Escaped(text))?,
            Block::Math(source) => {
                out.push_str("<div class=\"wide\">");
                formula(source, true, out)?;
                out.push_str("</div>");
            }
            Block::Table(rows) => {
                out.push_str("<div class=\"wide\"><table><thead>");
                for (index, row) in rows.iter().enumerate() {
                    out.push_str("<tr>");
                    row.iter().try_for_each(|cell| element(if index == 0 { "th" } else { "td" }, "", cell, out))?;
                    out.push_str(if index == 0 { "</tr></thead><tbody>" } else { "</tr>" });
                }
                out.push_str("</tbody></table></div>");
            }
            Block::Rule => out.push_str("<hr/>"),
        }
        out.push('\n');
    }
    Ok(())
}

pub fn is_picture(inlines: &[Inline]) -> bool {
    inlines.iter().all(|inline| inline.as_str().trim().is_empty())
}

/// A caption is a short paragraph all in italics.
pub fn is_caption(inlines: &[Inline]) -> bool {
    inlines.iter().all(|inline| inline.marks.has(Marks::ITALIC))
        && inlines.iter().map(|inline| inline.as_str().len()).sum::<usize>() < 200
}

fn element(name: &str, attributes: &str, inlines: &[Inline], out: &mut String) -> fmt::Result {
    write!(out, "<{name}{attributes}>")?;
    for linked in inlines.chunk_by(|a, b| a.link == b.link) {
        let link = linked[0].link.as_deref().and_then(outward);
        link.iter().try_for_each(|link| write!(out, "<a href=\"{}\">", Escaped(link)))?;
        linked.iter().try_for_each(|inline| run(inline, out))?;
        out.extend(link.map(|_| "</a>"));
    }
    write!(out, "</{name}>")
}

fn run(inline: &Inline, out: &mut String) -> fmt::Result {
    let tags = [
        (Marks::BOLD, "strong"),
        (Marks::ITALIC, "em"),
        (Marks::STRIKE, "del"),
        (Marks::SUP, "sup"),
        (Marks::SUB, "sub"),
    ];
    let tags = || tags.iter().filter(|(mark, _)| inline.marks.has(*mark)).map(|(_, tag)| tag);
    tags().try_for_each(|tag| write!(out, "<{tag}>"))?;
    match &inline.content {
        Content::Text(text) => write!(out, "{}", Escaped(text))?,
        Content::Code(code) => write!(out, "<code>{}</code>", Escaped(code))?,
        Content::Math(source) => formula(source, false, out)?,
        Content::Image(Image { url, alt, ratio }) => {
            let class = if *ratio > Some(LONG_RATIO) { " class=\"long\"" } else { "" };
            write!(out, "<img{class} src=\"{}\" alt=\"{}\"/>", Escaped(url), Escaped(alt))?
        }
        Content::Break => out.push_str("<br/>"),
    }
    tags().rev().try_for_each(|tag| write!(out, "</{tag}>"))
}

fn formula(source: &str, is_block: bool, out: &mut String) -> fmt::Result {
    let tree = tex::mathml(source, is_block);
    let Some(math) = tree.as_ref().and_then(|tree| tree.select(selector!("math")).next()) else {
        return write!(out, "<code>{}</code>", Escaped(source));
    };
    let display = if is_block { "block" } else { "inline" };
    write!(
        out,
        "<math xmlns=\"http://www.w3.org/1998/Math/MathML\" display=\"{display}\" alttext=\"{}\">",
        Escaped(source)
    )?;
    inside_formula(math, out)?;
    out.write_str("</math>")
}

/// Only MathML's own elements, and no attribute that could load or run anything.
fn inside_formula(parent: ElementRef<'_>, out: &mut String) -> fmt::Result {
    for child in parent.children() {
        match (child.value(), ElementRef::wrap(child)) {
            (Node::Text(text), _) => write!(out, "{}", Escaped(text))?,
            (Node::Element(tag), Some(element)) if tag.name().starts_with('m') || tag.name() == "none" => {
                // The MathML of EPUB has these two on fewer elements than a browser's has.
                let is_styling = tag.name() == "mrow" && tag.attr("displaystyle").or(tag.attr("scriptlevel")).is_some();
                let element_name = if is_styling { "mstyle" } else { tag.name() };
                let belongs = |name: &str| match name {
                    "scriptlevel" => element_name == "mstyle",
                    "displaystyle" => matches!(element_name, "mstyle" | "mtable"),
                    _ => !name.starts_with("on") && !matches!(name, "href" | "id"),
                };
                write!(out, "<{element_name}")?;
                for (name, value) in tag.attrs().filter(|(name, value)| belongs(name) && !value.contains('(')) {
                    write!(out, " {name}=\"{}\"", Escaped(value))?;
                }
                out.push('>');
                inside_formula(element, out)?;
                write!(out, "</{element_name}>")?;
            }
            (_, Some(element)) => inside_formula(element, out)?,
            _ => {}
        }
    }
    Ok(())
}
