//! The pictures that a saved page brings with it: embedded in it, packed with it, or in files beside it.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap, HashSet};

use url::Url;

use super::images::stable_address;
use crate::document::{Block, Content, each_inline};
use crate::regex;
use crate::text::fingerprint;
use crate::web::image;

/// The address of a picture that has none on the web starts so, and goes on with the name of its file.
pub const EMBEDDED: &str = "embedded:";
/// Stands in the body where a picture was.
const MISSING: &str = "[图片不在保存的文件中]";
/// Until its bytes are found, such a picture goes by the place that the page names.
const UNFOUND: &str = "copy:";
/// More than this is no article's, and a page could name every file of a large folder.
const MAX_BYTES: usize = 512 << 20;

/// Gives the bytes that a saved page has under a path or an address.
pub type Holdings<'a> = &'a mut dyn FnMut(&str) -> Option<Vec<u8>>;

/// Where the page has its copy of each picture, by what the picture goes by.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Places(HashMap<String, String>);

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Carried {
    /// The names of the files, by the pictures' addresses.
    pub names: HashMap<String, String>,
    pub files: HashMap<String, Vec<u8>>,
}

fn stand_in(source: &str) -> String {
    if source.starts_with(UNFOUND) { source.to_owned() } else { format!("{UNFOUND}{}", fingerprint(source)) }
}

impl Places {
    /// Gives what the picture goes by. None for the blank that holds a picture's place.
    pub fn note(&mut self, source: &str, address: Option<Url>) -> Option<Url> {
        let is_blank = source.starts_with("data:image/svg")
            && source.len() < 1000
            && !regex!("path|circle|text|polygon").is_match(source);
        // Beside an address, a drawing is always the loader's.
        if is_blank || (address.is_some() && source.starts_with("data:image/svg")) {
            return address;
        }
        let url = address.or_else(|| Url::parse(&stand_in(source)).ok())?;
        self.0.entry(stable_address(url.clone())).or_insert_with(|| source.to_owned());
        Some(url)
    }

    pub fn extend(&mut self, other: Self) {
        self.0.extend(other.0);
    }
}

/// In a body as it is written, where the closing bracket may be escaped.
pub fn count_missing(body: &str) -> usize {
    memchr::memmem::find_iter(body.as_bytes(), MISSING.trim_end_matches(']')).count()
}

pub fn is_stand_in(address: &str) -> bool {
    address.starts_with(UNFOUND)
}

/// Stands for pictures that a post is known to have, and the page has not.
pub fn unknown() -> String {
    format!("{UNFOUND}unknown")
}

pub(super) fn decoded(source: &str) -> Option<Vec<u8>> {
    Some(data_url::DataUrl::process(source).ok()?.decode_to_vec().ok()?.0)
}

/// Finds each picture's bytes, and gives those without an address theirs, or the mark of a missing one. `known` has the names
/// that were found before, by stand-in, and gains the new ones.
pub fn gather(
    blocks: &mut [Block],
    places: &Places,
    known: &mut BTreeMap<String, String>,
    holdings: Holdings<'_>,
) -> Carried {
    let (mut carried, mut total) = (Carried::default(), 0);
    let mut found: HashMap<String, Option<String>> = HashMap::new();
    each_inline(blocks, &mut |inline| {
        let Content::Image(picture) = &mut inline.content else { return };
        let has_address = !is_stand_in(&picture.url);
        let name = found.entry(picture.url.clone()).or_insert_with_key(|address| {
            let own = places
                .0
                .get(address)
                .filter(|_| total < MAX_BYTES)
                .and_then(|place| decoded(place).or_else(|| holdings(place)));
            // A picture that had not loaded was saved as the loader's dot.
            let is_dot = |bytes: &Vec<u8>| {
                has_address && imagesize::blob_size(bytes).is_ok_and(|size| size.width * size.height <= 4)
            };
            let bytes = own.filter(|bytes| !is_dot(bytes)).or_else(|| has_address.then(|| holdings(address))?)?;
            let name = image::file_name(&bytes, image::extension_of(&bytes)?);
            total += bytes.len();
            carried.files.insert(name.clone(), bytes);
            Some(name)
        });
        match name.clone().or_else(|| known.get(&picture.url).cloned()) {
            Some(name) => {
                if !has_address {
                    known.insert(std::mem::replace(&mut picture.url, format!("{EMBEDDED}{name}")), name.clone());
                }
                carried.names.insert(picture.url.clone(), name);
            }
            None if has_address => {}
            None if picture.alt.is_empty() => inline.content = Content::Text(MISSING.to_owned()),
            None => inline.content = Content::Text(format!("{MISSING} {}", picture.alt)),
        }
    });
    carried
}

/// The markup without the bytes of the pictures that were found in it, which are stored as files.
pub fn without_bytes<'t>(markup: &'t str, places: &Places) -> Cow<'t, str> {
    let sources: HashSet<&str> = places.0.values().map(String::as_str).collect();
    if sources.is_empty() {
        return markup.into();
    }
    regex!(r"data:[a-z]+/[a-zA-Z0-9.+-]+;base64,[A-Za-z0-9+/=]+").replace_all(markup, |found: &regex::Captures<'_>| {
        if sources.contains(&found[0]) { stand_in(&found[0]) } else { found[0].to_owned() }
    })
}

/// Where no file is written, a picture without an address has its bytes for one.
pub fn embed(blocks: &mut [Block], carried: &Carried) {
    each_inline(blocks, &mut |inline| {
        if let Content::Image(picture) = &mut inline.content
            && let Some((name, bytes)) =
                picture.url.strip_prefix(EMBEDDED).and_then(|name| carried.files.get_key_value(name))
        {
            picture.url = image::data_address(name, bytes);
        }
    });
}
