//! What a page's metadata says of its content.

use foldhash::HashSet;
use scraper::Html;

use crate::document::html::attribute;
use crate::model::{ratio, words};
use crate::text::{abridge, non_empty, one_line, prefix};
use crate::web::MAX_VALUE_CHARS;

/// What JSON-LD, or in lower case `og:type`, calls an article, a product, a thread and a list.
const KINDS: [&[&str]; 4] = [
    &["article", "Article\"", "BlogPosting"],
    &["product", "\"Product\""],
    &["DiscussionForumPosting", "QAPage"],
    &["ItemList", "CollectionPage"],
];

const MAX_STATED_CHARS: usize = 30_000;

/// Calls `visit` with the hash of each word, and that of the three words that end with it.
fn phrases(text: &str, mut visit: impl FnMut(usize, u64)) {
    let mut phrase = 0_u64;
    words(text, |word| {
        phrase = (phrase << 20 | word as u64) & ((1 << 60) - 1);
        visit(word, phrase);
    });
}

#[derive(Default)]
pub struct Clues {
    pub title: String,
    /// For sharing, which seldom has the site's name in it.
    shared_title: String,
    description: String,
    pub site_name: Option<String>,
    pub author: Option<String>,
    pub kinds: [bool; KINDS.len()],
    pub has_scripts: bool,
    /// The hashes of the title's words, and of each three words in a row of the JSON-LD and the description.
    title_words: HashSet<usize>,
    phrases: HashSet<u64>,
}

impl Clues {
    pub fn of(dom: &Html) -> Self {
        let mut clues = Self::default();
        for element in dom.root_element().descendent_elements() {
            let line = |text: &str| abridge(&one_line(prefix(text, 4 * MAX_VALUE_CHARS)), MAX_VALUE_CHARS);
            let (text, content) = (
                || element.text().next().unwrap_or_default(),
                || line(attribute(element, "content").unwrap_or_default()),
            );
            match element.value().name() {
                "title" if clues.title.is_empty() && &*element.value().name.ns == "http://www.w3.org/1999/xhtml" => {
                    clues.title = line(text())
                }
                "script" if attribute(element, "type") == Some("application/ld+json") => {
                    clues.note_kinds(text(), false);
                    clues.note_phrases(text());
                }
                "script" => clues.has_scripts = true,
                "meta" => {
                    match attribute(element, "property").or_else(|| attribute(element, "name")).unwrap_or_default() {
                        "og:title" => clues.shared_title = content(),
                        "description" | "og:description" => clues.description = content(),
                        "og:site_name" => clues.site_name = non_empty(abridge(&content(), 200)),
                        "author" => clues.author = non_empty(abridge(&content(), 200)),
                        "og:type" => clues.note_kinds(&content(), true),
                        _ => {}
                    }
                }
                _ => {}
            }
        }
        words(&clues.title, |word| _ = clues.title_words.insert(word));
        clues.note_phrases(&clues.description.clone());
        clues
    }

    fn note_phrases(&mut self, text: &str) {
        phrases(prefix(text, MAX_STATED_CHARS), |_, phrase| _ = self.phrases.insert(phrase));
    }

    /// The share of a text's first phrases that the metadata has too, and the share of its first words that are the title's.
    pub fn echoes(&self, text: &str) -> [f32; 2] {
        let (mut count, mut stated, mut topical) = (0_usize, 0, 0);
        phrases(prefix(text, 120), |word, phrase| {
            count += 1;
            stated += usize::from(count >= 3 && self.phrases.contains(&phrase));
            topical += usize::from(self.title_words.contains(&word));
        });
        [ratio(stated, count.saturating_sub(2)), ratio(topical, count)]
    }

    fn note_kinds(&mut self, text: &str, is_open_graph: bool) {
        for (names, is_of_kind) in KINDS.iter().zip(&mut self.kinds) {
            let mut own = names.iter().filter(|name| name.starts_with(char::is_lowercase) == is_open_graph);
            *is_of_kind |= own.any(|name| text.contains(name));
        }
    }

    pub fn is_article(&self) -> bool {
        self.kinds[0] && !self.kinds[2]
    }

    /// Whether the text is the page's title, or most of it.
    pub fn is_title(&self, text: &str) -> bool {
        [&self.shared_title, &self.title].iter().any(|title| {
            (text.len()..=3 * text.len()).contains(&title.len()) && !text.is_empty() && title.contains(text)
        })
    }

    pub fn is_description(&self, text: &str) -> bool {
        text.len() >= 30 && self.description.contains(prefix(text, 30))
    }

    /// Without the site's name, where a heading or the title for sharing shows what is left then.
    pub fn own_title<'a>(&'a self, mut headings: impl Iterator<Item = &'a str>) -> String {
        let heading = headings.find(|text| self.is_title(text) && self.site_name.as_deref() != Some(text));
        let titles = [heading.unwrap_or_default(), &self.shared_title, &self.title];
        crate::secrets::out_of_text(titles.into_iter().find(|title| !title.is_empty()).unwrap_or_default()).into_owned()
    }
}
