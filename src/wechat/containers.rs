//! The files in which browsers and other savers pack a page with its pictures: MHTML, and Safari's web archive.

use std::borrow::Cow;
use std::collections::HashMap;
use std::io::Cursor;

use mailparse::MailHeaderMap;
use plist::stream::{Event, Reader};
use url::Url;

use super::images::stable_address;
use crate::failure::{Code, Failure, Result};
use crate::text::decode;

/// A real archive has a few thousand. One whose entries refer to each other could have no end of them.
const MAX_EVENTS: usize = 1_000_000;

#[derive(Default)]
pub struct Packed {
    pub page: Vec<u8>,
    /// Where the page was saved from.
    pub address: Option<String>,
    resources: HashMap<String, Vec<u8>>,
}

impl Packed {
    pub fn resource(&self, address: &str) -> Option<Vec<u8>> {
        self.resources.get(&key(address)).cloned()
    }
}

/// The page names an image without the parameters that its loader added.
fn key(address: &str) -> String {
    Url::parse(address).map_or_else(|_| address.to_owned(), stable_address)
}

fn head(bytes: &[u8]) -> Cow<'_, str> {
    decode(&bytes[..bytes.len().min(4096)], None).0
}

fn is_mhtml(bytes: &[u8]) -> bool {
    let head = head(bytes);
    !head.trim_start().starts_with('<') && crate::regex!(r"(?im)^content-type:\s*multipart/related").is_match(&head)
}

fn is_web_archive(bytes: &[u8]) -> bool {
    bytes.starts_with(b"bplist00") || (bytes.starts_with(b"<?xml") && head(bytes).contains("<plist"))
}

pub fn is_one(bytes: &[u8]) -> bool {
    // Most pages are ruled out without decoding anything.
    !bytes.trim_ascii_start().starts_with(b"<!") && (is_web_archive(bytes) || is_mhtml(bytes))
}

/// `bytes` are such that [`is_one`] holds.
pub fn unpack(bytes: &[u8]) -> Result<Packed> {
    let (kind, packed) =
        if is_web_archive(bytes) { ("web archive", web_archive(bytes)) } else { ("MHTML file", mhtml(bytes)) };
    packed.filter(|packed| !packed.page.is_empty()).ok_or_else(|| {
        let message = format!("The {kind} is damaged, cut short, or holds no page. Copy or save it again.");
        Failure::new(Code::Incomplete, message)
    })
}

fn mhtml(bytes: &[u8]) -> Option<Packed> {
    // An editor may have given it a byte order mark, or made it UTF-16.
    let recoded = encoding_rs::Encoding::for_bom(bytes).map(|_| decode(bytes, None).0);
    let mail = mailparse::parse_mail(recoded.as_deref().map_or(bytes, str::as_bytes).trim_ascii_start()).ok()?;
    let mut packed = Packed::default();
    for part in mail.parts().filter(|part| part.subparts.is_empty()) {
        // A long address is folded over several lines.
        let header =
            |name| part.headers.get_first_value(name).map(|value| value.split_whitespace().collect::<String>());
        let Ok(body) = part.get_body_raw() else { continue };
        if part.ctype.mimetype == "text/html" && packed.page.is_empty() {
            packed.address =
                header("Content-Location").or_else(|| mail.headers.get_first_value("Snapshot-Content-Location"));
            packed.page = body;
            continue;
        }
        if let Some(id) = header("Content-ID") {
            packed.resources.insert(key(&format!("cid:{}", id.trim_matches(['<', '>']))), body.clone());
        }
        packed.resources.extend(header("Content-Location").map(|address| (key(&address), body)));
    }
    Some(packed)
}

/// Read as a stream, since a tree of shared entries may be far larger than its file.
fn web_archive(bytes: &[u8]) -> Option<Packed> {
    #[derive(Default)]
    struct Level {
        is_dictionary: bool,
        key: Option<String>,
        address: String,
        data: Vec<u8>,
    }
    let (mut packed, mut levels, mut room) = (Packed::default(), Vec::<Level>::new(), 4 * bytes.len());
    for (count, event) in Reader::new(Cursor::new(bytes)).enumerate() {
        let event = event.ok().filter(|_| count < MAX_EVENTS)?;
        let size = match &event {
            Event::Data(data) => data.len(),
            Event::String(text) => text.len() / 64,
            _ => 0,
        };
        room = room.checked_sub(size)?;
        match event {
            Event::StartArray(_) | Event::StartDictionary(_) => {
                levels.push(Level { is_dictionary: matches!(event, Event::StartDictionary(_)), ..Level::default() });
            }
            Event::EndCollection => {
                let Level { address, data, .. } = levels.pop()?;
                let key_above = levels.last_mut().and_then(|level| level.key.take());
                if levels.len() == 1 && key_above.as_deref() == Some("WebMainResource") {
                    (packed.page, packed.address) = (data, Some(address));
                } else if !data.is_empty() {
                    packed.resources.insert(key(&address), data);
                }
            }
            value => {
                let level = levels.last_mut()?;
                match (level.key.take().as_deref(), value) {
                    (None, Event::String(name)) if level.is_dictionary => level.key = Some(name.into_owned()),
                    (Some("WebResourceURL"), Event::String(address)) => level.address = address.into_owned(),
                    (Some("WebResourceData"), Event::Data(data)) => level.data = data.into_owned(),
                    _ => {}
                }
            }
        }
    }
    Some(packed)
}
