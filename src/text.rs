//! Small operations on text that every layer needs.

use std::borrow::Cow;
use std::sync::LazyLock;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};
use sha2::{Digest, Sha256};
use unicode_normalization::UnicodeNormalization;

/// A regular expression compiled on first use.
#[macro_export]
macro_rules! regex {
    ($source:expr) => {{
        static REGEX: std::sync::LazyLock<regex::Regex> =
            std::sync::LazyLock::new(|| regex::Regex::new($source).expect("a valid pattern"));
        &*REGEX
    }};
}

static DECLARATION: LazyLock<regex::bytes::Regex> = LazyLock::new(|| {
    regex::bytes::Regex::new(r#"(?i-u)(?:charset|encoding)\s*=\s*["']?([\w-]+)"#).expect("a valid pattern")
});

/// Decodes a page, feed or list. Declarations are often wrong, so one counts only if the bytes fit it.
pub fn decode<'a>(bytes: &'a [u8], content_type: Option<&str>) -> (Cow<'a, str>, &'static Encoding) {
    match simdutf8::compat::from_utf8(bytes) {
        Ok(text) => return (text.trim_start_matches('\u{feff}').into(), UTF_8),
        // A size cap may cut through the last character.
        Err(cut) if cut.error_len().is_none() => return decode(&bytes[..cut.valid_up_to()], content_type),
        Err(_) => {}
    }
    let head = &bytes[..bytes.len().min(4096)];
    let declared = [content_type.unwrap_or_default().as_bytes(), head]
        .into_iter()
        .filter_map(|place| Encoding::for_label(&DECLARATION.captures(place)?[1]));
    let encoding =
        declared.map(Encoding::output_encoding).find(|encoding| fits(encoding, bytes)).unwrap_or_else(|| guess(bytes));
    // A byte order mark overrules the choice here.
    let (text, encoding, _) = encoding.decode(bytes);
    (text, encoding)
}

/// A stray bad byte or two is forgiven; a wrong encoding spoils far more than one character in twenty.
fn fits(encoding: &'static Encoding, bytes: &[u8]) -> bool {
    let text = encoding.decode_without_bom_handling(bytes).0;
    text.matches('\u{fffd}').count().saturating_sub(2) * 20 <= text.chars().filter(|c| !c.is_ascii()).count()
}

fn guess(bytes: &[u8]) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&bytes[..bytes.len().min(1 << 20)], false);
    detector.guess(None, Utf8Detection::Allow)
}

/// Characters that show nothing, or that would steer a terminal or the direction of the text.
pub fn is_invisible(c: char) -> bool {
    (c.is_control() && !c.is_whitespace())
        || matches!(c, '\u{ad}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}' | '\u{fffc}' | '\u{fffe}' | '\u{ffff}')
}

/// The text on one line: white space collapsed, invisible characters dropped.
pub fn one_line(text: &str) -> String {
    let visible: String = text.chars().filter(|&c| !is_invisible(c)).collect();
    visible.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The first `max` characters.
pub fn prefix(text: &str, max: usize) -> &str {
    // Most texts are shorter, and the standard library skips characters faster than it lists them.
    let mut rest = text.chars();
    if text.len() <= max || (max > 0 && rest.nth(max - 1).is_none()) {
        return text;
    }
    &text[..text.len() - rest.as_str().len()]
}

/// The text cut to `max` characters, an ellipsis marking the cut.
pub fn abridge(text: &str, max: usize) -> String {
    if prefix(text, max).len() == text.len() {
        text.to_owned()
    } else {
        format!("{}…", prefix(text, max.saturating_sub(1)))
    }
}

/// Equal for texts that differ only in case or width.
pub fn comparable(text: &str) -> String {
    text.nfkc().flat_map(char::to_lowercase).collect()
}

pub fn non_empty(text: String) -> Option<String> {
    (!text.is_empty()).then_some(text)
}

pub fn is_cjk(c: char) -> bool {
    matches!(c, '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{323af}')
}

/// `char::is_alphabetic`, without its table search for Chinese and its commonest signs.
pub fn is_letter(c: char) -> bool {
    matches!(c, '\u{4e00}'..='\u{9fff}') || (!is_chinese_sign(c) && c.is_alphabetic())
}

/// `char::is_alphanumeric`, likewise.
pub fn is_letter_or_digit(c: char) -> bool {
    matches!(c, '\u{4e00}'..='\u{9fff}') || (!is_chinese_sign(c) && c.is_alphanumeric())
}

fn is_chinese_sign(c: char) -> bool {
    matches!(c, '、' | '。' | '〈'..='】' | '！'..='／' | '：'..='？' | '‘'..='”')
}

/// The places of the ASCII punctuation. Chinese text has next to none, so eight bytes are passed at a time.
pub fn ascii_signs(text: &str) -> impl Iterator<Item = usize> {
    const HIGH_BITS: u64 = 0x8080_8080_8080_8080;
    let (bytes, mut at) = (text.as_bytes(), 0);
    std::iter::from_fn(move || {
        loop {
            while bytes[at..].first_chunk().is_some_and(|chunk| u64::from_ne_bytes(*chunk) & HIGH_BITS == HIGH_BITS) {
                at += 8;
            }
            let byte = bytes.get(at)?;
            at += 1;
            if byte.is_ascii_punctuation() {
                return Some(at - 1);
            }
        }
    })
}

/// The first 80 bits of the SHA-256, in hex. Saved files hold these, so the method cannot change.
pub fn fingerprint(bytes: impl AsRef<[u8]>) -> String {
    Sha256::digest(bytes)[..10].iter().map(|byte| format!("{byte:02x}")).collect()
}

/// FNV-1a, which trained weights depend on.
pub fn fold_hash(bytes: impl Iterator<Item = u8>) -> u64 {
    bytes.fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3))
}
