//! Stored audio and video, and the links to them from an article's cards.

use std::borrow::Cow;
use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};

use regex::{Captures, Regex};
use url::Url;

use super::disk::Disk;
use super::name::MEDIA_FOLDER;
use super::store::STATE_FOLDER;
use crate::failure::{Code, Failure, Result};
use crate::regex;
use crate::text::fingerprint;

const ENDINGS: [&str; 9] = ["mp4", "mp3", "m4a", "m4v", "mov", "aac", "amr", "wav", "ogg"];

/// A card whose audio or video can be stored.
pub struct Card {
    pub id: String,
    /// A recording's lasting address. A video has none.
    pub address: Option<Url>,
    /// Relative to the article's file.
    pub file: Option<String>,
}

/// A card's line up to where its link to a stored file would stand, and that link.
fn card_lines() -> &'static Regex {
    regex!(
        r"(?<card>\[音频\] \[[^\n]*?\]\((?<address>https://res\.wx\.qq\.com/voice/getvoice\?mediaid=(?<recording>[^&)\s]+)[^)\s]*)\)|\[视频\] \[?(?:点此播放 · )?(?:[0-9:]+ · )?(?<video>wxv_[0-9A-Za-z]+)(?:\]\([^)\s]+\))?)(?: \[本地\]\((?<file>[^)\s]+)\))?"
    )
}

fn id_of<'t>(line: &Captures<'t>) -> &'t str {
    line.name("recording").or(line.name("video")).map_or("", |id| id.as_str())
}

/// Each once, in the order of the body.
pub fn cards(body: &str) -> Vec<Card> {
    let mut seen = std::collections::HashSet::new();
    let lines = body.contains("频] ").then(|| card_lines().captures_iter(body)).into_iter().flatten();
    let card = |line: Captures<'_>| Card {
        id: id_of(&line).to_owned(),
        address: line.name("address").and_then(|address| Url::parse(address.as_str()).ok()),
        file: line.name("file").map(|file| file.as_str().to_owned()),
    };
    lines.map(card).filter(|card| seen.insert(card.id.clone())).collect()
}

/// The paths of the stored ones, by their ids.
pub fn stored(body: &str) -> HashMap<String, String> {
    cards(body).into_iter().filter_map(|card| Some((card.id, card.file?))).collect()
}

pub fn linked<'t>(body: &'t str, files: &HashMap<String, String>) -> Cow<'t, str> {
    if files.is_empty() {
        return body.into();
    }
    card_lines().replace_all(body, |line: &Captures<'_>| {
        files.get(id_of(line)).map_or_else(|| line[0].to_owned(), |file| format!("{} [本地]({file})", &line["card"]))
    })
}

fn unwritable(path: &Path, error: &io::Error) -> Failure {
    let message =
        format!("{} could not be written ({error}). Check the folder's permissions and free space.", path.display());
    Failure::new(Code::WriteFailed, message)
}

/// The name of the file that the folder has for this id.
pub async fn name_on_disk(disk: &Disk, id: &str) -> Option<String> {
    let (folder, stem) = (disk.locate(MEDIA_FOLDER), fingerprint(id));
    let is_there = move |name: &String| fs::metadata(folder.join(name)).is_ok_and(|file| file.len() > 0);
    let find = move || Ok(ENDINGS.iter().map(|ending| format!("{stem}.{ending}")).find(is_there));
    crate::off_thread(find).await.ok()?
}

/// A download, which outlasts the call so that a later one can go on with it.
pub struct Partial {
    file: File,
    path: PathBuf,
    pub bytes: u64,
}

impl Partial {
    /// `version` tells the qualities of one video apart.
    pub async fn open(disk: &Disk, id: &str, version: &str) -> Result<Self> {
        let path = disk.locate(&format!("{STATE_FOLDER}/downloads/{}-{}", fingerprint(id), fingerprint(version)));
        let open = |path: &Path| {
            fs::create_dir_all(path.parent().unwrap_or(path))?;
            let file = File::options().read(true).write(true).create(true).truncate(false).open(path)?;
            Ok((file.metadata()?.len(), file))
        };
        crate::off_thread(move || {
            let (bytes, file) = open(&path).map_err(|error| unwritable(&path, &error))?;
            if matches!(file.try_lock(), Err(fs::TryLockError::WouldBlock)) {
                return Err(Failure::new(
                    Code::WriteFailed,
                    "Another call is storing it. Call again once that has ended.",
                ));
            }
            Ok(Self { file, path, bytes })
        })
        .await
    }

    /// Writes `bytes` from `at` on, and drops what came after.
    pub async fn write(mut self, at: u64, bytes: Vec<u8>) -> Result<Self> {
        crate::off_thread(move || {
            let written = self
                .file
                .set_len(at)
                .and_then(|()| self.file.seek(io::SeekFrom::Start(at)))
                .and_then(|_| self.file.write_all(&bytes));
            written.map_err(|error| unwritable(&self.path, &error))?;
            Ok(Self { bytes: at + bytes.len() as u64, ..self })
        })
        .await
    }

    /// Moves the whole download into the folder, and gives its name there.
    pub async fn finish(mut self, disk: &Disk, id: &str) -> Result<String> {
        let (folder, stem) = (disk.locate(MEDIA_FOLDER), fingerprint(id));
        crate::off_thread(move || {
            let mut head = Vec::new();
            let read = self.file.rewind().and_then(|()| (&self.file).take(512).read_to_end(&mut head));
            read.and_then(|_| self.file.sync_data()).map_err(|error| unwritable(&self.path, &error))?;
            drop(self.file);
            let Some(ending) = ending_of(&head) else {
                let _ = fs::remove_file(&self.path);
                let message = "The address answered with something that is neither audio nor video. Try again later.";
                return Err(Failure::new(Code::UnsupportedType, message));
            };
            let name = format!("{stem}.{ending}");
            let moved = fs::create_dir_all(&folder).and_then(|()| fs::rename(&self.path, folder.join(&name)));
            moved.map(|()| name).map_err(|error| unwritable(&folder, &error))
        })
        .await
    }
}

fn ending_of(head: &[u8]) -> Option<&'static str> {
    let known = infer::get(head).map(|kind| kind.extension()).filter(|ending| ENDINGS.contains(ending));
    known.or(match head {
        [_, _, _, _, b'f', b't', b'y', b'p', ..] => Some("mp4"),
        [0xff, second, ..] if second & 0xe0 == 0xe0 => Some("mp3"),
        _ => None,
    })
}
