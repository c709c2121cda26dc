//! How many of a line's words the article's middle, its title and the account's name have too. A footer is written once for
//! all articles, so it shares few with this one, however plainly it is worded.

use std::ops::{Add, Range, Sub};

use super::lines::{Line, Role};
use crate::model::{ratio, words};
use crate::text::prefix;
use crate::wechat::Facts;

const SLOTS: usize = 1 << 13;
/// So much of the middle, and of one line, tells what it is about.
const MIDDLE_CHARS: usize = 1200;
const LINE_CHARS: usize = 72;
/// What a slot knows of its word.
const ONCE: u8 = 1;
const TWICE: u8 = 2;
const IN_TITLE: u8 = 4;
const IN_ACCOUNT: u8 = 8;

pub struct Topic {
    slots: Vec<u8>,
    /// The places of the lines that were read.
    middle: Range<usize>,
    account_words: usize,
}

/// Counts of words, in one line or in several.
#[derive(Clone, Copy, Default)]
pub struct Overlap {
    all: usize,
    in_middle: usize,
    pub in_title: usize,
    in_account: usize,
}

impl Topic {
    pub fn of(lines: &[Line<'_>], facts: &Facts) -> Self {
        let mut own_chars = 0;
        let ends: Vec<usize> = lines
            .iter()
            .map(|line| {
                own_chars += line.own_chars();
                own_chars
            })
            .collect();
        let line_at = |chars: usize| ends.partition_point(|&end| end <= chars);
        let start = own_chars / 12;
        let middle = line_at(start)..lines.len().min(line_at((own_chars * 3 / 5).min(start + MIDDLE_CHARS)) + 1);
        let (mut slots, mut account_words) = (vec![0; SLOTS], 0);
        for line in lines[middle.clone()].iter().filter(|line| line.role == Role::Words) {
            words(prefix(line.text(), MIDDLE_CHARS), |hash| {
                slots[hash % SLOTS] |= ONCE | (slots[hash % SLOTS] & ONCE) << 1
            });
        }
        words(&facts.title, |hash| slots[hash % SLOTS] |= IN_TITLE);
        words(facts.account.as_deref().unwrap_or_default(), |hash| {
            slots[hash % SLOTS] |= IN_ACCOUNT;
            account_words += 1;
        });
        Self { slots, middle, account_words }
    }

    pub fn overlap(&self, at: usize, line: &Line<'_>) -> Overlap {
        let elsewhere = if line.role == Role::Words && self.middle.contains(&at) { TWICE } else { ONCE };
        let mut sum = Overlap::default();
        words(prefix(line.text(), LINE_CHARS), |hash| {
            let has = |flag: u8| usize::from(self.slots[hash % SLOTS] & flag != 0);
            sum = sum
                + Overlap { all: 1, in_middle: has(elsewhere), in_title: has(IN_TITLE), in_account: has(IN_ACCOUNT) };
        });
        sum
    }

    /// The shares of the words that the middle and the title have, and how often they amount to the account's name.
    pub fn shares(&self, overlap: Overlap) -> [f32; 3] {
        [
            ratio(overlap.in_middle, overlap.all + 2),
            ratio(overlap.in_title, overlap.all + 2),
            ratio(overlap.in_account, self.account_words).min(2.0),
        ]
    }
}

impl Overlap {
    fn with(self, other: Self, combine: fn(usize, usize) -> usize) -> Self {
        Self {
            all: combine(self.all, other.all),
            in_middle: combine(self.in_middle, other.in_middle),
            in_title: combine(self.in_title, other.in_title),
            in_account: combine(self.in_account, other.in_account),
        }
    }
}

impl Add for Overlap {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        self.with(other, usize::add)
    }
}

impl Sub for Overlap {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.with(other, usize::sub)
    }
}
