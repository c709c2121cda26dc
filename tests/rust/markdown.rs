//! Any tree, written as Markdown and read back by a strict CommonMark parser, keeps its text and emphasis.

use crate::support::properties::{seeded, text_of};
use proptest::prelude::*;
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use wechat_scrape::document::{Block, Content, Image, Inline, Marks, markdown, walk};

const PARTS: &[&str] = &[
    "茶",
    "园",
    "a",
    "b",
    "1",
    "2.",
    "3)",
    " ",
    " ",
    "：",
    "。",
    "“",
    "”",
    "《",
    "》",
    "😀",
    "→",
    "*",
    "**",
    "_",
    "~",
    "`",
    "$",
    "\\",
    "[",
    "]",
    "(",
    ")",
    "!",
    "<",
    ">",
    "<b>",
    "&",
    "amp;",
    "#",
    "-",
    "+",
    "=",
    "|",
    ":",
    "@",
    "^",
    "http://a.cn/x",
    "www.",
    "\"",
    "[x] ",
];
const LINKED: Marks = Marks(64);
const CODE: Marks = Marks(128);

fn inline() -> impl Strategy<Value = Inline> {
    let word = || text_of(PARTS, 1..5);
    let content = prop_oneof![
        12 => word().prop_map(Content::Text),
        1 => word().prop_map(|code| Content::Code(format!("{}c", code.trim()))),
        1 => Just(Content::Math("x_1*y".to_owned())),
        1 => word().prop_map(|alt| Content::Image(Image { url: "https://a.cn/i (1).png".to_owned(), alt, ratio: None })),
        1 => Just(Content::Break),
    ];
    let marks = prop_oneof![3 => Just(0_u8), 3 => Just(1), 3 => 0_u8..16];
    (content, marks, prop::option::weighted(0.15, Just("https://a.cn/?a=1&b;c"))).prop_map(|(content, marks, link)| {
        let marks = if matches!(content, Content::Image(_) | Content::Break) { 0 } else { marks };
        Inline { content, marks: Marks(marks), link: link.map(Into::into) }
    })
}

/// Runs as the HTML reader leaves them: equal neighbours merged, and no space or break at the edge of a line.
fn inlines() -> impl Strategy<Value = Vec<Inline>> {
    prop::collection::vec(inline(), 1..7).prop_map(|runs| {
        let lines = runs.split(Inline::is_break).map(|line| {
            let mut line = line.to_vec();
            line.dedup_by(|next, last| match (&mut last.content, &next.content) {
                (Content::Text(text), Content::Text(more)) if last.marks == next.marks && last.link == next.link => {
                    text.push_str(more);
                    true
                }
                _ => false,
            });
            let last = line.len().saturating_sub(1);
            for (index, run) in line.iter_mut().enumerate() {
                if let Content::Text(text) = &mut run.content {
                    text.insert_str(0, if index == 0 && text.starts_with(' ') { "始" } else { "" });
                    text.push_str(if index == last && text.ends_with(' ') { "末" } else { "" });
                }
            }
            if line.is_empty() { vec![Inline::text("空")] } else { line }
        });
        lines.collect::<Vec<_>>().join(&Inline::new(Content::Break))
    })
}

fn blocks() -> impl Strategy<Value = Vec<Block>> {
    let leaf = prop_oneof![
        8 => inlines().prop_map(Block::paragraph),
        1 => (1_u8..7, inlines()).prop_map(|(level, runs)| Block::Heading(level, runs)),
        1 => prop::collection::vec(prop::collection::vec(inlines(), 1..3), 1..3).prop_map(Block::Table),
        1 => text_of(&["a", "\n", "  ", "```", "> ", "$$"], 0..6).prop_map(|text| Block::Code { language: String::new(), text: text + "z" }),
        1 => Just(Block::Rule),
    ];
    let block = leaf.prop_recursive(3, 12, 3, |inner| {
        let group = prop::collection::vec(inner, 1..3);
        prop_oneof![
            group.clone().prop_map(Block::Quote),
            (prop::option::of(0_u32..12), prop::collection::vec(group, 1..3))
                .prop_map(|(start, items)| Block::List { start, items })
        ]
    });
    prop::collection::vec(block, 1..4)
}

/// The visible characters with their marks, and a sign for each piece of structure.
#[derive(Debug, Default, PartialEq)]
struct Shown(Vec<(char, u8)>);

impl Shown {
    /// Punctuation may move out of an emphasis, so only letters must keep theirs.
    fn text(&mut self, text: &str, marks: Marks) {
        self.0.extend(
            text.chars().filter(|c| !c.is_whitespace()).map(|c| (c, if c.is_alphanumeric() { marks.0 } else { 0 })),
        );
    }

    fn sign(&mut self, sign: &str) {
        self.text(sign, Marks::NONE);
    }

    /// A block that opens adds its sign and no mark.
    fn opening(&mut self, sign: &str) -> Marks {
        self.sign(sign);
        Marks::NONE
    }

    fn runs(&mut self, runs: &[Inline], implied: Marks) {
        for run in runs {
            let marks = Marks(run.marks.0 | implied.0).with(LINKED, run.link.is_some());
            match &run.content {
                Content::Image(_) => self.sign("▣"),
                Content::Math(tex) => self.text(tex, marks.with(CODE, true)),
                _ => self.text(run.as_str(), marks),
            }
        }
    }

    fn of_tree(blocks: &[Block]) -> Self {
        let mut shown = Self::default();
        walk(blocks, &mut |block| match block {
            Block::Paragraph(runs, _) => shown.runs(runs, Marks::NONE),
            Block::Heading(_, runs) => shown.runs(runs, Marks::BOLD),
            Block::Table(rows) => rows
                .iter()
                .enumerate()
                .for_each(|(index, row)| row.iter().for_each(|cell| shown.runs(cell, Marks(u8::from(index == 0))))),
            Block::Code { text, .. } => shown.sign(&format!("▤{text}")),
            Block::List { start, .. } => shown.sign(&format!("☰{start:?}")),
            Block::Quote(_) => shown.sign("❝"),
            _ => shown.sign("―"),
        });
        shown
    }

    fn of_markdown(source: &str) -> Self {
        let options =
            Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_MATH | Options::ENABLE_TASKLISTS;
        let (mut shown, mut open, mut in_image) = (Self::default(), Vec::new(), false);
        for event in Parser::new_ext(source, options) {
            let marks = Marks(open.iter().fold(0, |all, mark: &Marks| all | mark.0));
            match event {
                Event::End(TagEnd::Image) => in_image = false,
                _ if in_image => {}
                Event::Start(Tag::Image { .. }) => {
                    shown.sign("▣");
                    in_image = true;
                }
                Event::Start(tag) => open.push(match tag {
                    Tag::Strong | Tag::Heading { .. } | Tag::TableHead => Marks::BOLD,
                    Tag::Emphasis => Marks::ITALIC,
                    Tag::Strikethrough => Marks::STRIKE,
                    Tag::Link { dest_url, .. } if &*dest_url == "https://a.cn/?a=1&b;c" => LINKED,
                    Tag::CodeBlock(_) => shown.opening("▤"),
                    Tag::List(start) => shown.opening(&format!("☰{start:?}")),
                    Tag::BlockQuote(_) => shown.opening("❝"),
                    _ => Marks::NONE,
                }),
                Event::End(_) => drop(open.pop()),
                Event::Text(text) | Event::Code(text) => shown.text(&text, marks),
                Event::InlineMath(tex) => shown.text(&tex, marks.with(CODE, true)),
                Event::InlineHtml(tag) => match &*tag {
                    "<strong>" => open.push(Marks::BOLD),
                    "<em>" => open.push(Marks::ITALIC),
                    "<del>" => open.push(Marks::STRIKE),
                    "<sup>" => open.push(Marks::SUP),
                    "</strong>" | "</em>" | "</del>" | "</sup>" => drop(open.pop()),
                    "<br>" => {}
                    _ => shown.sign("raw html"),
                },
                Event::Rule => shown.sign("―"),
                Event::HardBreak | Event::SoftBreak => {}
                other => shown.sign(&format!("{other:?}")),
            }
        }
        shown
    }
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn a_tree_keeps_its_text_and_emphasis(tree in blocks()) {
        let source = markdown::write(&tree);
        prop_assert!(Shown::of_markdown(&source) == Shown::of_tree(&tree), "{source:?}");
    }
}

proptest! {
    #![proptest_config(seeded(10))]

    #[test]
    fn a_wrapped_paragraph_keeps_them_too(runs in prop::collection::vec(inlines(), 200..300)) {
        let line = runs.join(&Inline { marks: Marks::SUP, ..Inline::text("界") }).into_iter().map(|run| if run.is_break() { Inline { marks: Marks::SUP, ..Inline::text("断") } } else { run });
        let tree = [Block::paragraph(line.collect())];
        let source = markdown::write(&tree);
        prop_assert!(source.lines().all(|line| line.encode_utf16().count() <= 2000));
        let (read, written) = (Shown::of_markdown(&source).0, Shown::of_tree(&tree).0);
let same = read.iter().zip(&written).take_while(|(a, b)| a == b).count();
let around = |shown: &[(char, u8)]| shown.iter().skip(same.saturating_sub(6)).take(16).map(|(c, marks)| format!("{c}{marks} ")).collect::<String>();
prop_assert!(read == written, "{} became {}in {source:?}", around(&written), around(&read));
    }
}
