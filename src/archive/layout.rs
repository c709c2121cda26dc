//! How a folder arranges its files. The folder remembers it, so that every interface files alike.

use serde::{Deserialize, Serialize};

use super::fields::Fields;
use super::name::{IMAGE_FOLDER, MAX_NAME_BYTES, Place, stem};
use super::state::State;
use super::verdict::SavedFile;
use crate::failure::Result;
use crate::text::{abridge, prefix};

const FILE: &str = "layout.json";
pub const DEFAULT_NAME_CHARS: usize = 80;
const PLACEHOLDERS: [&str; 6] = ["title", "date", "year", "month", "account", "album"];
const MAX_FOLDERS: usize = 8;
const MAX_TEMPLATE_CHARS: usize = 200;
/// For ` (100).md`.
const ENDING_BYTES: usize = 10;

/// What a call was given. What it was not given is as the folder has it.
#[derive(Clone, Default)]
pub struct Wishes {
    pub file_name: Option<String>,
    pub max_chars: Option<usize>,
    pub image_list: Option<bool>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Naming {
    file_name: String,
    file_name_max_chars: usize,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Layout {
    #[serde(flatten)]
    naming: Naming,
    pub image_list: bool,
    /// They tell a file that we placed from one that the user has moved or renamed.
    #[serde(default)]
    earlier: Vec<Naming>,
    #[serde(skip)]
    is_new: bool,
}

impl Layout {
    pub async fn load(state: &State, wishes: &Wishes) -> Self {
        let first = Naming { file_name: "{title}".to_owned(), file_name_max_chars: DEFAULT_NAME_CHARS };
        let stored = state.read::<Self>(FILE).await.filter(|stored| check_template(&stored.naming.file_name).is_none());
        let old = stored.unwrap_or(Self { naming: first, image_list: true, earlier: Vec::new(), is_new: false });
        let naming = Naming {
            file_name: wishes.file_name.clone().unwrap_or_else(|| old.naming.file_name.clone()),
            file_name_max_chars: wishes.max_chars.unwrap_or(old.naming.file_name_max_chars),
        };
        let image_list = wishes.image_list.unwrap_or(old.image_list);
        let is_new = naming != old.naming || image_list != old.image_list;
        let earlier = old.earlier.into_iter().chain([old.naming]).filter(|earlier| *earlier != naming).collect();
        Self { naming, image_list, earlier, is_new }
    }

    /// To be called before the first file is placed by it.
    pub async fn store(&self, state: &State) -> Result<()> {
        if self.is_new { state.replace(FILE, self).await } else { Ok(()) }
    }

    /// Whether the folder has ever had another way of naming.
    pub fn has_changed(&self) -> bool {
        !self.earlier.is_empty()
    }

    pub fn max_chars(&self) -> usize {
        self.naming.file_name_max_chars
    }

    pub fn place(&self, fields: &Fields) -> Place {
        self.naming.place(fields)
    }

    /// Whether the file is where another layout put it, rather than where this one would, or the user did.
    pub fn has_left_behind(&self, SavedFile { path, record, .. }: &SavedFile) -> bool {
        let put_it_there = |naming: &Naming| {
            let at_this_length = Naming { file_name_max_chars: self.max_chars(), ..naming.clone() };
            [naming, &at_this_length].iter().any(|naming| naming.place(&record.fields).has(path))
        };
        // Release 0.5 named its files by other rules.
        let is_of_old_release = record.fields.id.is_none() && !path.contains('/') && self.naming.file_name != "{title}";
        !self.place(&record.fields).has(path) && (is_of_old_release || self.earlier.iter().any(put_it_there))
    }
}

fn parts(template: &str) -> Vec<&str> {
    let template = template.trim();
    template.strip_suffix(".md").unwrap_or(template).split(['/', '\\']).map(str::trim).collect()
}

/// Gives what is wrong with a `fileName`.
pub fn check_template(template: &str) -> Option<String> {
    let (parts, texts) = (parts(template), template.split('{').skip(1));
    let unknown = texts
        .map(|text| text.split_once('}').map_or(text, |(name, _)| name))
        .find(|name| !PLACEHOLDERS.contains(name) || !template.contains(&format!("{{{name}}}")));
    if let Some(name) = unknown {
        let known = PLACEHOLDERS.map(|name| format!("{{{name}}}")).join(" ");
        return Some(format!("has {{{}, which is none of {known}", abridge(name, 20) + "}"));
    }
    let problem =
        if parts.iter().any(|part| matches!(*part, "" | ".." | "~") || (part.len() == 2 && part.ends_with(':'))) {
            "must be a path inside outputDir, such as \"{account}/{date} {title}\""
        } else if !parts.last().is_some_and(|name| name.contains('{')) {
            "must end in a name that differs between articles, such as \"{date} {title}\". Put it in quotes"
        } else if parts.len() > MAX_FOLDERS + 1 || template.chars().count() > MAX_TEMPLATE_CHARS {
            "may have 8 folders and 200 characters at most"
        } else {
            return None;
        };
    Some(problem.to_owned())
}

impl Naming {
    fn place(&self, fields: &Fields) -> Place {
        let (mut parts, max_chars) = (parts(&self.file_name), self.file_name_max_chars.max(1));
        let name = parts.pop().unwrap_or_default();
        let mut folder = String::new();
        for part in parts {
            let name = stem(&fill(part, fields, max_chars), max_chars, MAX_NAME_BYTES);
            // Articles are not looked for in these.
            let is_taken = name == "node_modules" || (folder.is_empty() && name.eq_ignore_ascii_case(IMAGE_FOLDER));
            folder.extend((!name.is_empty()).then(|| format!("{name}{}/", if is_taken { "_" } else { "" })));
        }
        Place { title: fill(name, fields, max_chars), ..Place::by_title(&folder, fields, max_chars) }
    }
}

/// A fact that the article lacks is left out, with the signs that would set it off. A long title makes room for what follows it.
fn fill(part: &str, fields: &Fields, max_chars: usize) -> String {
    let with_title = |title: &str| {
        let of_time = |range| fields.publish_time.as_deref().and_then(|time| time.get::<std::ops::Range<usize>>(range));
        let mut pieces = part.split('{');
        let mut text = pieces.next().unwrap_or_default().to_owned();
        for (name, after) in pieces.filter_map(|piece| piece.split_once('}')) {
            let value = match name {
                "title" => Some(title),
                "date" => of_time(0..10),
                "year" => of_time(0..4),
                "month" => of_time(5..7),
                "account" => fields.account.as_deref(),
                _ => fields.album.as_deref(),
            };
            match value {
                Some(value) => text.extend([value, after]),
                None if after.is_empty() => text.truncate(text.trim_end_matches([' ', '-', '_']).len()),
                None => text.push_str(after.trim_start_matches([' ', '-', '_', '年', '月'])),
            }
        }
        text
    };
    if part.ends_with("{title}") {
        return with_title(&fields.title);
    }
    let (rest, title) = (with_title(""), stem(&fields.title, max_chars, MAX_NAME_BYTES));
    let title = prefix(&title, max_chars.saturating_sub(rest.chars().count()).max(max_chars / 2));
    let bytes = (MAX_NAME_BYTES - ENDING_BYTES).saturating_sub(rest.len()).max(MAX_NAME_BYTES / 4);
    with_title(&title[..title.floor_char_boundary(bytes)])
}
