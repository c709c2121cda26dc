//! What surrounds an article without being part of it. Readability finds the right container, but
//! keeps the bylines, share bars, galleries and teasers inside it.

use ego_tree::NodeId;
use foldhash::HashMap;
use scraper::{ElementRef, Html, Node};

use crate::document::html::{attribute, line_of};
use crate::document::{Block, Content, Inline, text_of, walk_inlines};
use crate::{regex, selector};

/// Deeper wrappers are left out: Readability takes time for depth times text, 2.6 s for 400 KB at 900 levels.
const MAX_DEPTH: usize = 60;
const NEVER_CONTENT: [&str; 14] = [
    "script", "style", "noscript", "template", "svg", "link", "button", "select", "input", "textarea", "iframe",
    "dialog", "source", "base",
];
const FURNITURE_TAGS: [&str; 3] = ["nav", "aside", "footer"];
/// Words of a class or id.
const FURNITURE_WORDS: [&str; 44] = [
    "ad",
    "ads",
    "advert",
    "advertisement",
    "sponsored",
    "promo",
    "share",
    "sharing",
    "sharedaddy",
    "newsletter",
    "subscribe",
    "signup",
    "related",
    "recommended",
    "trending",
    "popular",
    "breadcrumb",
    "breadcrumbs",
    "crumbs",
    "byline",
    "dateline",
    "timestamp",
    "date",
    "published",
    "author",
    "bio",
    "meta",
    "tags",
    "caption",
    "credit",
    "credits",
    "copyright",
    "gallery",
    "slideshow",
    "comments",
    "pagination",
    "sidebar",
    "footer",
    "popup",
    "modal",
    "tooltip",
    "cookie",
    "disclaimer",
    "headerlink",
];
const KEPT_ATTRIBUTES: [&str; 24] = [
    "class",
    "id",
    "role",
    "href",
    "src",
    "srcset",
    "data-src",
    "data-original",
    "data-lazy-src",
    "data-actualsrc",
    "alt",
    "colspan",
    "rowspan",
    "start",
    "hidden",
    "aria-hidden",
    "style",
    "data-lang",
    "data-language",
    "property",
    "content",
    "encoding",
    "display",
    "alttext",
];

/// The page as HTML without its furniture, and without all that Readability would only spend time on.
pub fn strip(dom: &Html) -> String {
    let mut stripper = Stripper { prose: HashMap::default(), page_prose: 0, out: String::new() };
    stripper.page_prose = stripper.measure(dom.root_element());
    stripper.write(dom.root_element(), false, 0);
    stripper.out
}

/// Readability's parser takes quadratic time on a text of entities, so it gets none: characters that Unicode keeps for
/// internal use stand in for `&` and `<`.
const STAND_INS: [(char, char, &str); 2] = [('&', '\u{fdd0}', "&amp;"), ('<', '\u{fdd1}', "&lt;")];

fn stand_in(c: char) -> char {
    STAND_INS.iter().find(|(sign, ..)| *sign == c).map_or(c, |(_, stand_in, _)| *stand_in)
}

/// Undoes the stand-ins in what [`strip`] wrote, or in any part of it.
pub fn restore(markup: &str) -> String {
    STAND_INS.iter().fold(markup.to_owned(), |markup, (_, stand_in, entity)| markup.replace(*stand_in, entity))
}

struct Stripper {
    /// Bytes of running text in each element: text outside links, in runs long enough to be sentences.
    prose: HashMap<NodeId, usize>,
    page_prose: usize,
    out: String,
}

impl Stripper {
    fn measure(&mut self, element: ElementRef<'_>) -> usize {
        if NEVER_CONTENT.contains(&element.value().name()) || element.value().name() == "a" {
            return 0;
        }
        let own: usize = element
            .children()
            .filter_map(|child| Some(child.value().as_text()?.trim().len()))
            .filter(|&bytes| bytes >= 40)
            .sum();
        let total = own + element.child_elements().map(|child| self.measure(child)).sum::<usize>();
        if total > 0 {
            self.prose.insert(element.id(), total);
        }
        total
    }

    /// Themes put such names on wrappers too, so whatever holds much of the page's text is spared.
    fn is_furniture(&self, element: ElementRef<'_>) -> bool {
        let name = element.value().name();
        let names =
            ["class", "id"].into_iter().filter_map(|key| attribute(element, key)).flat_map(str::split_ascii_whitespace);
        // Blogs name an article's own tags and categories in its classes.
        let mut words = names
            .filter(|class| !class.starts_with("tag-") && !class.starts_with("category-"))
            .flat_map(|class| class.split(['-', '_']));
        // In documentation, an id is often the section's title.
        let is_section = || {
            matches!(name, "h1" | "h2" | "h3" | "h4" | "dt")
                || (name == "section" && attribute(element, "class").is_none())
        };
        let is_named =
            words.any(|word| FURNITURE_WORDS.iter().any(|known| known.eq_ignore_ascii_case(word))) && !is_section();
        let is_note = || {
            attribute(element, "class").is_some_and(|class| {
                ["note", "tip", "warning", "callout", "admonition"].iter().any(|word| class.contains(word))
            })
        };
        let is_for_screen_readers = attribute(element, "class").is_some_and(|class| {
            ["sr-only", "screen-reader", "visually-hidden", "off-screen"].iter().any(|word| class.contains(word))
        });
        let suspect = is_named
            || is_for_screen_readers
            || (FURNITURE_TAGS.contains(&name) && !is_note())
            || (name == "figcaption" && figure_of(element).is_some());
        if !suspect || matches!(name, "html" | "body" | "main") {
            return false;
        }
        let prose = self.prose.get(&element.id()).copied().unwrap_or(0);
        // Comments often outweigh the post that they follow.
        prose * 3 <= self.page_prose
            || (attribute(element, "id") == Some("comments") && self.page_prose - prose.min(self.page_prose) > 200)
    }

    /// Inside code and data tables, a class such as `meta` or `date` names a kind of content.
    fn write(&mut self, element: ElementRef<'_>, is_literal: bool, depth: usize) {
        let name = element.value().name();
        if NEVER_CONTENT.contains(&name)
            || (!is_literal && self.is_furniture(element))
            || (name == "meta" && attribute(element, "property") != Some("og:title"))
        {
            return;
        }
        if depth > MAX_DEPTH
            && !is_literal
            && name != "pre"
            && element.child_elements().any(|child| child.child_elements().next().is_some())
        {
            self.write_children(element, is_literal, depth);
            return self.out.push_str("<br>");
        }
        self.out.extend(["<", name]);
        // A picture's caption becomes its description, which Markdown shows and plain text does not.
        let caption =
            (name == "img").then(|| figure_of(element)?.select(selector!("figcaption")).next().map(line_of)).flatten();
        for (key, value) in caption.iter().map(|caption| ("alt", caption.as_str())).chain(element.value().attrs()) {
            if KEPT_ATTRIBUTES.contains(&key) && !value.starts_with("data:") {
                self.out.extend([" ", key, "=\"", &htmlize::escape_attribute(value), "\""]);
            }
        }
        self.out.push('>');
        let is_literal = is_literal
            || matches!(name, "pre" | "code" | "math")
            || (name == "table"
                && element
                    .descendants()
                    .take(40)
                    .any(|node| node.value().as_element().is_some_and(|cell| cell.name() == "th")));
        self.write_children(element, is_literal, depth);
        if !matches!(name, "br" | "img" | "hr" | "meta") {
            self.out.extend(["</", name, ">"]);
        }
    }

    fn write_children(&mut self, element: ElementRef<'_>, is_literal: bool, depth: usize) {
        for child in element.children() {
            match (child.value(), ElementRef::wrap(child)) {
                (Node::Text(text), _) => self.out.extend(text.chars().map(stand_in)),
                (_, Some(child)) => self.write(child, is_literal, depth + 1),
                _ => {}
            }
        }
    }
}

/// The figure around an element, if it shows a picture.
fn figure_of(element: ElementRef<'_>) -> Option<ElementRef<'_>> {
    let figure = element
        .ancestors()
        .take(5)
        .filter_map(ElementRef::wrap)
        .find(|ancestor| ancestor.value().name() == "figure")?;
    figure
        .descendants()
        .take(100)
        .any(|node| node.value().as_element().is_some_and(|inner| inner.name() == "img"))
        .then_some(figure)
}

/// Drops the lines that only their words and place show to be furniture.
pub fn trim(blocks: &mut Vec<Block>, title: &str) {
    let lines: Vec<Line> = blocks.iter().map(Line::of).collect();
    let (Some(first), Some(last)) = (lines.iter().position(Line::is_prose), lines.iter().rposition(Line::is_prose))
    else {
        return;
    };
    let teasers = lines.iter().enumerate().position(|(at, line)| {
        at > first
            && at * 2 >= lines.len()
            && line.heads_teasers()
            && lines[at..].iter().all(|after| !after.is_prose() || after.is_link)
    });
    let mut places = lines.iter().enumerate();
    blocks.retain(|_| {
        let Some((at, line)) = places.next() else { return true };
        let is_masthead = at < first && (line.is_dateline() || (!line.text.is_empty() && line.text == title));
        !(is_masthead
            || teasers.is_some_and(|start| at >= start)
            || line.is_call()
            || (at > last && line.is_link && lines.len() - last <= 4))
    });
}

struct Line {
    /// Empty for code, tables and quotations, which always stay.
    text: String,
    is_link: bool,
    has_link: bool,
    is_literal: bool,
}

impl Line {
    fn of(block: &Block) -> Self {
        let (mut linked, mut all, mut is_literal) =
            (0, 0, matches!(block, Block::Code { .. } | Block::Table(_) | Block::Quote(_) | Block::Math(_)));
        walk_inlines(std::slice::from_ref(block), &mut |inline: &Inline| {
            all += inline.as_str().len();
            linked += inline.link.as_ref().map_or(0, |_| inline.as_str().len());
            is_literal |= matches!(inline.content, Content::Code(_));
        });
        let text = match block {
            Block::Paragraph(inlines, _) | Block::Heading(_, inlines) if !is_literal => text_of(inlines),
            _ => String::new(),
        };
        let is_link = !is_literal && linked * 10 > all * 9 && !text.contains("://");
        Self { is_literal: is_literal || (text.is_empty() && all - linked >= 100), text, is_link, has_link: linked > 0 }
    }

    fn is_prose(&self) -> bool {
        self.is_literal || self.text.len() >= 100
    }

    fn is_dateline(&self) -> bool {
        let opens = regex!(r"(?i-u)^(by |published|updated|posted|last updated|home\b)").is_match(&self.text)
            || ["首页", "当前位置", "您的位置"].iter().any(|start| self.text.starts_with(start));
        let has_date = regex!(r"(?-u)\d:\d\d|\d{1,2},? (19|20)\d\d|\d{1,2} [A-Za-z]+ (19|20)\d\d|\d[-/]\d{1,2}[-/]\d")
            .is_match(&self.text);
        opens || self.text.contains(" > ") || (has_date && !self.text.ends_with(['。', '.', '！', '!']))
    }

    fn heads_teasers(&self) -> bool {
        self.text.len() < 50 && regex!("^(related( (stories|articles|posts|content|news|coverage))?|trending( now)?|you (may|might) also like|more (stories|from .*)|most (read|popular)|want more .*|subscribe to .*|don.t miss|recommended( for you)?|read (more|next)|comments|相关(阅读|新闻|文章|推荐)|推荐阅读|热门(推荐|文章)|猜你喜欢)[.:：…?]*$").is_match(&self.text.to_lowercase())
    }

    /// A teaser for another page, an advert's label, or a call to share or subscribe.
    fn is_call(&self) -> bool {
        if self.text.is_empty() || self.text.len() > 200 {
            return false;
        }
        let lower = self.text.to_lowercase();
        let teases = (self.has_link || self.text.starts_with("READ ") || self.text.starts_with("SEE ")) && regex!(r"^[(\[]?((related( [a-z]+)?|read (more|also|next)|see more|also read|don.t miss|相关阅读|延伸阅读|上一篇|下一篇) ?[:：]|(click here|sign up|subscribe|follow) )").is_match(&lower);
        let shouts = self.is_link
            && self.text.split(' ').count() >= 5
            && !self.text.contains(char::is_lowercase)
            && self.text.contains(char::is_uppercase);
        teases || shouts || regex!("^(advert(isement)?|sponsored|(story )?continues? (reading )?below.*|(share|like) this( [a-z]+)?[:?].*|share( this)?( [a-z]+)?|广告|分享到[:：]?|返回顶部)$").is_match(&lower)
    }
}
