//! What an account repeats at the edges of its articles. For a banner or a QR image there is no other evidence.

use serde::{Deserialize, Serialize};

use super::lines::{self, Line, Role};
use crate::text::is_letter_or_digit;
use crate::wechat::post::Post;

/// How many of an account's other articles are weighed.
pub const ARTICLES: usize = 32;
const LINES_AN_ARTICLE: usize = 120;

/// The hashes of the lines at one article's edges.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Edges {
    /// Its hash. An article that is published twice repeats all its lines, and proves nothing.
    pub title: u32,
    /// Sorted.
    lines: Vec<u32>,
}

/// The edges of some of an account's articles.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Habits(pub Vec<Edges>);

/// FNV-1a, which is the same in every release.
fn hash(chars: impl Iterator<Item = char>) -> u32 {
    chars.fold(0x811c_9dc5, |hash, c| (hash ^ u32::from(c)).wrapping_mul(0x0100_0193))
}

pub fn hash_of_words(text: &str) -> u32 {
    hash(text.chars().filter(|&c| is_letter_or_digit(c)))
}

fn hash_of(line: &Line<'_>) -> Option<u32> {
    match line.role {
        // One image is served under several hosts, sizes and formats.
        Role::Image => line.images().next().map(|image| {
            let address = image.url.split('?').next().unwrap_or_default();
            let own_part = address.split('/').max_by_key(|part| part.len()).filter(|_| address.contains(".qpic.cn/"));
            hash(own_part.filter(|part| part.len() >= 32).unwrap_or(&image.url).chars())
        }),
        Role::Words | Role::Link | Role::OtherCard => Some(hash_of_words(line.text())),
        _ => None,
    }
}

impl Edges {
    pub fn of(post: &Post) -> Self {
        let lines = lines::of(&post.blocks, &post.facts);
        let (head, foot) = lines::edges(&lines, |_| true);
        let at_edges = lines[..head].iter().chain(lines[foot.max(head)..].iter().rev());
        let mut hashes: Vec<u32> = at_edges.filter_map(hash_of).take(LINES_AN_ARTICLE).collect();
        hashes.sort_unstable();
        hashes.dedup();
        Self { title: hash_of_words(&post.facts.title), lines: hashes }
    }
}

impl Habits {
    /// The oldest one makes room.
    pub fn add(&mut self, edges: Edges) {
        self.0.retain(|known| known.title != edges.title);
        self.0.push(edges);
        self.0.drain(..self.0.len().saturating_sub(ARTICLES));
    }

    /// The articles nearest to the one at `at`, of an account's in the order of their dates: footers change over the years.
    pub fn around(all: &[Edges], at: usize) -> Self {
        let start = at.saturating_sub(ARTICLES / 2).min(all.len().saturating_sub(ARTICLES));
        let mut habits = Self::default();
        all.iter().skip(start).take(ARTICLES).for_each(|edges| habits.add(edges.clone()));
        habits
    }

    pub fn others(&self, title: u32) -> impl Iterator<Item = &Edges> {
        self.0.iter().filter(move |edges| edges.title != title)
    }

    /// How many of the articles with another title have the line.
    pub fn repeats(&self, title: u32, line: &Line<'_>) -> usize {
        let Some(hash) = self.others(title).next().and_then(|_| hash_of(line)) else { return 0 };
        self.others(title).filter(|edges| edges.lines.binary_search(&hash).is_ok()).count()
    }
}
