//! File names, derived from titles and legal on Windows, macOS and Linux alike.

use std::collections::HashMap;

use unicode_normalization::UnicodeNormalization;

use super::fields::Fields;
use crate::text::{one_line, prefix};

pub const IMAGE_FOLDER: &str = "images";
pub const MEDIA_FOLDER: &str = "media";
pub const ALBUM_FOLDER: &str = "albums/";
/// dsh stages a file under a name 53 bytes longer, and file systems allow 255.
pub const MAX_NAME_BYTES: usize = 200;
const FORBIDDEN: &str = r#"<>:"/\|?*"#;
/// Obsidian cannot link to a file that has one of these in its name.
const LINK_SIGNS: &str = "#^[]";

/// Where a file belongs, before it is known whether the name is taken.
pub struct Place {
    /// Empty, or ending in `/`.
    pub folder: String,
    pub title: String,
    /// Stands in for a title that leaves nothing.
    pub fallback: String,
    pub max_chars: usize,
}

impl Place {
    pub fn by_title(folder: &str, Fields { title, id, .. }: &Fields, max_chars: usize) -> Self {
        Self { folder: folder.to_owned(), title: title.clone(), fallback: id.clone().unwrap_or_default(), max_chars }
    }

    /// The `number`th path, from 1.
    pub fn path(&self, number: usize) -> String {
        let ending = if number > 1 { format!(" ({number}).md") } else { ".md".to_owned() };
        let stem = [&self.title, &self.fallback, "article"]
            .into_iter()
            .map(|text| stem(text, self.max_chars, MAX_NAME_BYTES - ending.len()))
            .find(|stem| !stem.is_empty());
        format!("{}{}{ending}", self.folder, stem.unwrap_or_default())
    }

    /// `numbers` has the last number given to each name, so that the thousandth article of one title does not try all before it.
    pub fn first_free(&self, numbers: &mut HashMap<String, usize>, mut is_taken: impl FnMut(&str) -> bool) -> String {
        let number = numbers.entry(folded(&self.path(1))).or_default();
        *number = (*number + 1..).find(|&number| !is_taken(&self.path(number))).unwrap_or_default();
        self.path(*number)
    }

    /// Whether `path` is one of its paths.
    pub fn has(&self, path: &str) -> bool {
        let number = path.strip_suffix(").md").and_then(|path| path.rsplit_once(" (")?.1.parse().ok());
        [1].into_iter().chain(number).any(|number| folded(&self.path(number)) == folded(path))
    }

    /// Takes the spelling of the folders that Windows or macOS would take for its own.
    pub fn respell<'a>(&mut self, folders: impl Iterator<Item = &'a String>) {
        let own = folded(&self.folder);
        let deepest = folders.filter(|folder| own.starts_with(&folded(folder))).max_by_key(|folder| folder.len());
        if let Some(known) = deepest {
            let rest: String = self.folder.split_inclusive('/').skip(known.matches('/').count()).collect();
            self.folder = format!("{known}{rest}");
        }
    }
}

/// Whether `stem` is what [`Place::path`] makes of `first` when that is taken.
pub fn is_numbered_twin(stem: &str, first: &str) -> bool {
    let number =
        stem.strip_prefix(first).and_then(|ending| ending.strip_prefix(" (")?.strip_suffix(')')?.parse::<usize>().ok());
    number > Some(1)
}

/// A path's folder, which is empty or ends in `/`, and its name.
pub fn split(path: &str) -> (&str, &str) {
    path.split_at(path.rfind('/').map_or(0, |slash| slash + 1))
}

/// From a folder back to the output folder.
pub fn way_up(folder: &str) -> String {
    "../".repeat(folder.matches('/').count())
}

/// The full-width twin of a sign reads the same, and Chinese titles use those anyway.
fn twin(sign: char) -> char {
    char::from_u32(u32::from(sign) + 0xfee0).unwrap_or('_')
}

/// One part of a path.
pub(super) fn stem(title: &str, max_chars: usize, max_bytes: usize) -> String {
    let legal = |c: char| if FORBIDDEN.contains(c) || LINK_SIGNS.contains(c) { twin(c) } else { c };
    let is_shown = |c: &char| !matches!(c, '\u{200c}' | '\u{200d}' | '\u{fe00}'..='\u{fe0f}' | '\u{3164}' | '\u{180e}' | '\u{e0000}'..='\u{e007f}');
    let text: String = one_line(&title.chars().filter(is_shown).collect::<String>()).nfc().map(legal).collect();
    let text = prefix(text.trim_start_matches(['.', ' ']), max_chars);
    // One byte is kept for the underscore below.
    let mut stem = text[..text.floor_char_boundary(max_bytes - 1)].trim_end_matches(['.', ' ']).to_owned();
    if stem.chars().all(|c| "＜＞：＂／＼｜？＊. ".contains(c)) {
        stem.clear();
    }
    let device = stem.split('.').next().unwrap_or_default().trim_end();
    if is_device(&device.to_ascii_uppercase()) {
        stem.insert(device.len(), '_');
    }
    stem
}

fn is_device(name: &str) -> bool {
    let port = name.strip_prefix("COM").or_else(|| name.strip_prefix("LPT"));
    matches!(name, "CON" | "PRN" | "AUX" | "NUL" | "CONIN$" | "CONOUT$")
        || port.is_some_and(|number| number.chars().count() == 1 && "0123456789¹²³".contains(number))
}

/// Equal for names that Windows or macOS would take for one file, and for names that were stored with their link signs.
pub fn folded(name: &str) -> String {
    name.to_uppercase().to_lowercase().nfc().map(|c| if LINK_SIGNS.contains(c) { twin(c) } else { c }).collect()
}

/// The reverse of [`as_destination`].
pub fn from_destination(destination: &str) -> Option<String> {
    Some(percent_encoding::percent_decode_str(destination).decode_utf8().ok()?.into_owned())
}

/// A relative path as a Markdown link's destination. Editors decode these escapes, and all read Chinese as it is.
pub fn as_destination(path: &str) -> String {
    let encode = |c: char| if " %#?()<>[]&$`^".contains(c) { format!("%{:02X}", u32::from(c)) } else { c.to_string() };
    path.chars().map(encode).collect()
}
