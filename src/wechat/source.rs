//! Finds the few parts of a page that matter by byte search. Nine tenths of a post is script that we never read.
//!
//! An article may quote any marker that we look for, so each match is checked to stand in a script or a tag.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::ops::Range;

use memchr::{memchr, memmem, memrchr};
use scraper::{Html, Selector};

use super::script::{Value, unescape};
use crate::document::html;
use crate::text::{decode, non_empty};

/// Look-alikes of a marker that are examined before the search gives up.
const MAX_CANDIDATES: usize = 64;
/// A saver may add a small script of its own.
const SAVERS_SCRIPT_BYTES: usize = 5000;

/// `window.cgiDataNew`, which current pages assign once.
pub fn data_object(page: &[u8]) -> Option<Value<'_>> {
    data_scripts(page, MAX_CANDIDATES).take(3).find_map(data_in)
}

/// From the data object's brace to the end of its script, if the first place that looks like it is it. This takes a few
/// passes over the bytes at most, whatever they are.
pub fn data_script(page: &[u8]) -> Option<&[u8]> {
    data_scripts(page, 1).next()
}

/// Only this script is checked to be UTF-8.
pub fn data_in(script: &[u8]) -> Option<Value<'_>> {
    Value::parse(simdutf8::basic::from_utf8(script).ok()?).filter(|data| *data != Value::Object(Vec::new()))
}

fn data_scripts(page: &[u8], candidates: usize) -> impl Iterator<Item = &[u8]> {
    const NAME: &[u8] = b"window.cgiDataNew";
    // It stands near the start or near the end, so the libraries between are searched last.
    let head = page.len().min(400_000);
    let tail = page.len().saturating_sub(900_000).max(head);
    let places = [0..head, tail..page.len(), head..tail].into_iter().flat_map(|part| {
        memmem::find_iter(&page[part.start..page.len().min(part.end + NAME.len() - 1)], NAME)
            .map(move |at| part.start + at)
    });
    let literals = places
        .filter_map(|at| Some((at, page[at + NAME.len()..].trim_ascii_start().strip_prefix(b"=")?.trim_ascii_start())));
    literals
        .filter(|(_, literal)| literal.starts_with(b"{"))
        .take(candidates)
        .filter(|(at, _)| is_in_script(page, *at))
        .map(|(_, literal)| &literal[..memmem::find(literal, b"</script").unwrap_or(literal.len())])
}

fn is_in_script(page: &[u8], at: usize) -> bool {
    memmem::rfind(&page[..at], b"<script").is_some_and(|start| memmem::find(&page[start..at], b"</script").is_none())
}

/// The templates escape a `meta` tag's text for HTML, some then for a script, and then for HTML again.
fn plain_content(content: &str) -> String {
    // Any other backslash is the author's.
    let escapes = ["\\x0a", "\\x0d", "\\x22", "\\x26", "\\x27", "\\x3c", "\\x3e", "\\x5c"];
    let text = escapes.iter().fold(content.to_owned(), |text, escape| text.replace(escape, &unescape(escape)));
    htmlize::unescape_attribute(text).into_owned()
}

/// A page whose other parts are decoded and parsed only when something asks for them.
pub struct Source<'a> {
    bytes: &'a dyn Fn() -> &'a [u8],
    text: OnceCell<Cow<'a, str>>,
    scripts: OnceCell<Vec<Range<usize>>>,
    body_start: OnceCell<Option<usize>>,
    head: OnceCell<Option<Html>>,
}

impl<'a> Source<'a> {
    pub fn new(bytes: &'a dyn Fn() -> &'a [u8]) -> Self {
        Self {
            bytes,
            text: OnceCell::new(),
            scripts: OnceCell::new(),
            body_start: OnceCell::new(),
            head: OnceCell::new(),
        }
    }

    pub fn text(&self) -> &str {
        self.text.get_or_init(|| decode((self.bytes)(), None).0)
    }

    /// Whether decoding changed the bytes, as it does for a page re-saved as UTF-16 or GBK.
    pub fn was_recoded(&self) -> bool {
        self.text().len() != (self.bytes)().len()
    }

    fn scripts(&self) -> &[Range<usize>] {
        self.scripts.get_or_init(|| {
            let page = self.text().as_bytes();
            let (open, close) = (memmem::Finder::new("<script"), memmem::Finder::new("</script"));
            let mut scripts: Vec<Range<usize>> = Vec::new();
            let mut at = 0;
            while let Some(start) = open.find(&page[at..]).map(|found| at + found) {
                at = close.find(&page[start..]).map_or(page.len(), |length| start + length);
                scripts.push(start..at);
            }
            scripts
        })
    }

    /// The first value that a script assigns to `target`, such as `var ct`. Unrelated `var biz = null` lines exist.
    pub fn assigned(&self, target: &str) -> Option<Value<'_>> {
        let finder = memmem::Finder::new(target);
        // Short scripts first: they hold the data, and the long ones are libraries.
        let (short, long): (Vec<_>, Vec<_>) =
            self.scripts().iter().map(|range| &self.text()[range.clone()]).partition(|script| script.len() < 100_000);
        let sources = short.into_iter().chain(long).flat_map(|script| {
            finder.find_iter(script.as_bytes()).map(move |at| script[at + target.len()..].trim_ascii_start())
        });
        let values = sources
            .filter_map(|rest| rest.strip_prefix('=').filter(|value| !value.starts_with('=')))
            .take(MAX_CANDIDATES)
            .filter_map(Value::parse);
        values.into_iter().find(|value| value.string().is_some() || !value.items().is_empty())
    }

    /// The value that follows `text` where a script first has it.
    pub fn after_script_text(&self, text: &str) -> Option<Value<'_>> {
        self.scripts().iter().find_map(|script| Value::parse(self.text()[script.clone()].split_once(text)?.1))
    }

    /// The markup that a script with this id holds.
    pub fn template(&self, id: &str) -> Option<&str> {
        let script = self.element(id)?.strip_prefix("<script")?.split_once('>')?.1;
        Some(script.split_once("</script")?.0)
    }

    /// The text of the element with this id, wherever it stands.
    pub fn text_of(&self, id: &str) -> Option<String> {
        non_empty(html::line_of(html::parse_element(self.element(id)?).ok()?.0.root_element()))
    }

    /// The link that a browser or SingleFile notes in a comment at the top of what it saves.
    pub fn saved_from(&self) -> Option<&str> {
        let top = crate::text::prefix(self.text(), 2000);
        let (_, comment) =
            top.split_once("<!-- saved from url=").or_else(|| top.split_once("Page saved with SingleFile"))?;
        comment[comment.find("http")?..].split_whitespace().next()
    }

    /// The page from the start tag of the element with this id on.
    pub fn element(&self, id: &str) -> Option<&str> {
        let page = self.text().as_bytes();
        let start_tag = |at: usize| {
            let before = &page[..at];
            let name = before
                .strip_suffix(b"\"")
                .or_else(|| before.strip_suffix(b"'"))
                .unwrap_or(before)
                .strip_suffix(b"id=")?;
            let is_whole = name.last()?.is_ascii_whitespace() && b"\"' >".contains(page.get(at + id.len())?);
            let open = memrchr(b'<', name).filter(|&open| is_whole && memchr(b'>', &name[open..]).is_none())?;
            let script = self.scripts().partition_point(|script| script.end <= open);
            self.scripts().get(script).is_none_or(|script| open <= script.start).then_some(open)
        };
        memmem::find_iter(page, id).take(16 * MAX_CANDIDATES).find_map(start_tag).map(|open| &self.text()[open..])
    }

    pub fn body(&self) -> Option<&str> {
        let start =
            self.body_start.get_or_init(|| self.element("js_content").map(|rest| self.text().len() - rest.len()));
        start.map(|start| &self.text()[start..])
    }

    /// The `content` or else the text of the first match that has any, before the body.
    pub fn in_head(&self, selector: &Selector) -> Option<String> {
        let head = self.head.get_or_init(|| {
            let (mut markup, mut from, end) = (String::new(), 0, self.text().len() - self.body().map_or(0, str::len));
            // Scripts are most of it, and hold nothing that a selector finds.
            for script in self.scripts().iter().take_while(|script| script.end <= end) {
                markup.extend([&self.text()[from..script.start], "<script>"]);
                from = script.end;
            }
            html::parse(&(markup + &self.text()[from..end])).ok()
        });
        head.as_ref()?.select(selector).find_map(|element| {
            non_empty(html::attribute(element, "content").map_or_else(|| html::line_of(element), plain_content))
        })
    }

    /// Whether `</body>` or `</html>` stands outside the scripts and comments. Pages open with a comment that holds both.
    pub fn has_end_tags(&self) -> bool {
        let page = self.text().as_bytes();
        let is_real = |at: usize| {
            let scripts = &self.scripts()[..self.scripts().partition_point(|script| script.start < at)];
            page.get(scripts.last().map_or(0, |script| script.end)..at)
                .is_some_and(|markup| memmem::rfind(markup, b"<!--") <= memmem::rfind(markup, b"-->"))
        };
        ["</html", "</body", "</HTML", "</BODY"]
            .iter()
            .any(|end| memmem::rfind_iter(page, end).take(MAX_CANDIDATES).any(is_real))
    }

    pub fn has_scripts(&self) -> bool {
        !self.scripts().is_empty()
    }

    /// Savers that leave the optional end tags out leave the scripts out too.
    pub fn is_cut_off(&self) -> bool {
        let is_served = |script: &Range<usize>| script.len() > SAVERS_SCRIPT_BYTES || script.end == self.text().len();
        !self.has_end_tags()
            && (self.scripts().iter().any(is_served) || self.text().trim_start().starts_with("<!--headTrap"))
    }
}
