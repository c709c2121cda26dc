//! A logistic model over hashes: of a line's 1- to 3-grams, or of its words.

use std::sync::LazyLock;

use super::number;
use crate::text::is_cjk;

const BITS: u32 = 17;
const MIX: u64 = 0x9e37_79b9_7f4a_7c15;
/// What a line is shows by then.
const MAX_CHARS: usize = 72;

/// Traditional characters that prompts and credits use, each followed by its simplified form.
const SIMPLIFIED: &str = "關关註注點点擊击藍蓝掃扫碼码維维長长識识別别號号眾众衆众讚赞贊赞轉转發发閱阅讀读歡欢請请記记設设為为標标頂顶後后臺台覆复復复鍵键詞词獲获領领買买購购訂订\
    薦荐熱热門门選选顧顾歷历們们這这裡里裏里個个給给覺觉錯错謝谢於于務务來来編编輯辑責责參参資资獻献權权聲声圖图連连進进動动內内話话區区擴扩訊讯專专欄栏廣广結结視视頻频說说騙骗戶户\
    報报辦办須须約约預预載载處处時时間间電电驟骤錄录節节";

/// The bias and the scale, each a 32-bit float, and then one signed byte for each hash.
pub struct Wording(pub &'static [u8]);

impl Wording {
    pub const BYTES: usize = 8 + (1 << BITS);

    /// In log-odds, by the text's [`grams`].
    pub fn score(&self, text: &str) -> f32 {
        self.weigh(|visit| grams(text, visit))
    }

    /// In log-odds. `hashes` calls what it is given with each.
    #[inline]
    pub fn weigh(&self, hashes: impl FnOnce(&mut dyn FnMut(usize))) -> f32 {
        let (weights, mut sum, mut count) = (&self.0[8..Self::BYTES], 0, 0_u16);
        hashes(&mut |hash| (sum, count) = (sum + i32::from(weights[hash].cast_signed()), count + 1));
        number(self.0) + number(&self.0[4..]) * sum as f32 / f32::from(count.max(1)).sqrt()
    }

    /// In lower case, half width and simplified, with every digit a nought.
    #[inline]
    pub fn plain(c: char) -> char {
        const FIRST: usize = 0x4e00;
        static TWINS: LazyLock<Vec<u16>> = LazyLock::new(|| {
            let mut twins: Vec<u16> = (0x4e00..0xa000).collect();
            let pairs = SIMPLIFIED.chars().step_by(2).zip(SIMPLIFIED.chars().skip(1).step_by(2));
            pairs.for_each(|(traditional, simplified)| twins[traditional as usize - FIRST] = simplified as u16);
            twins
        });
        match c {
            '0'..='9' | '０'..='９' => '0',
            '\u{4e00}'..='\u{9fff}' => char::from_u32(TWINS[c as usize - FIRST].into()).unwrap_or(c),
            '！'..='～' => char::from((c as u32 - 0xfee0) as u8).to_ascii_lowercase(),
            _ => c.to_ascii_lowercase(),
        }
    }
}

/// Calls `visit` with each hash. The line's start and its end count as characters, and white space does not.
pub fn grams(text: &str, mut visit: impl FnMut(usize)) {
    let codes = text.chars().filter(|c| !c.is_whitespace()).map(|c| u64::from(Wording::plain(c)));
    let mut window = 1_u64;
    for code in codes.chain([2]).take(MAX_CHARS) {
        window = (window << 21 | code) & (u64::MAX >> 1);
        for gram in [code, window & ((1 << 42) - 1), window | 1 << 63] {
            visit(place_of(gram));
        }
    }
}

fn place_of(code: u64) -> usize {
    (code.wrapping_mul(MIX) >> (64 - BITS)) as usize
}

/// Calls `visit` with the hash of each Latin word or part of a camel-case name, and of each pair of Chinese characters.
pub fn words(text: &str, mut visit: impl FnMut(usize)) {
    let (mut word, mut last, mut last_ideograph) = (0_u64, ' ', None);
    for c in text.chars().chain([' ']) {
        let goes_on = c.is_ascii_lowercase() || (c.is_ascii_uppercase() && !last.is_ascii_lowercase());
        if word != 0 && !goes_on {
            visit(place_of(std::mem::take(&mut word)));
        }
        let ideograph = is_cjk(c).then(|| u64::from(Wording::plain(c)));
        if c.is_ascii_alphabetic() {
            word = word.wrapping_mul(131).wrapping_add(u64::from(c.to_ascii_lowercase()));
        } else if let Some((first, second)) = last_ideograph.zip(ideograph) {
            visit(place_of(first << 32 | second));
        } else if matches!(c, '©' | '$' | '?' | '|' | '@' | '»' | '>' | '→') {
            visit(place_of(u64::from(c) << 48));
        }
        (last, last_ideograph) = (c, ideograph);
    }
}
