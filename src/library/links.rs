//! The relative links in a file, which must follow when it or their target moves.

use std::borrow::Cow;

use regex::Captures;

use crate::archive::media;
use crate::archive::name::{IMAGE_FOLDER, MEDIA_FOLDER, as_destination, from_destination, split, way_up};
use crate::archive::record::Record;
use crate::regex;

/// Points the stored images, audio and video of a record that is at `path` to their folders.
pub fn aim_images(record: &mut Record, path: &str) {
    let mut files = record.stored_images();
    files.values_mut().for_each(|file| *file = format!("{}{IMAGE_FOLDER}/{}", way_up(split(path).0), split(file).1));
    record.localise(&files);
    let mut clips = media::stored(&record.body);
    clips.values_mut().for_each(|file| *file = format!("{}{MEDIA_FOLDER}/{}", way_up(split(path).0), split(file).1));
    record.body = media::linked(&record.body, &clips).into_owned();
}

/// The same for the whole text of a file that the user has edited. Our images are known by their names.
pub fn with_images_aimed<'t>(text: &'t str, path: &str) -> Cow<'t, str> {
    let ours = regex!(r#"([("' <])(?:\.\./)*((?:images|media)/[0-9a-f]{20}\.)"#);
    ours.replace_all(text, |found: &Captures<'_>| format!("{}{}{}", &found[1], way_up(split(path).0), &found[2]))
}

/// Whether the text links to a file of the user's by a path that holds only from where it is.
pub fn has_own_relative_link(text: &str) -> bool {
    let targets = regex!(r#"(?m)(?:[^\\]\]\(<?|<img[^>]*\ssrc=["']|^\[[^\]^]+\]: +)([^\s)"']+)"#).captures_iter(text);
    let is_safe = regex!(r"^(?:[/#]|[a-zA-Z][a-zA-Z0-9+.-]*:|(?:\.\./)*(?:images|media)/[0-9a-f]{20}\.)");
    targets.into_iter().any(|target| !is_safe.is_match(&target[1]))
}

/// The text of the contents page at `path`. `moved_to` takes and gives paths from the output folder.
pub fn with_articles_aimed<'t>(text: &'t str, path: &str, moved_to: impl Fn(&str) -> Option<String>) -> Cow<'t, str> {
    regex!(r"\]\((?:\.\./)*([^()\s]+)\)").replace_all(text, |link: &Captures<'_>| {
        let target = from_destination(&link[1]).and_then(|old| moved_to(&old));
        target.map_or_else(|| link[0].to_owned(), |new| format!("]({}{})", way_up(split(path).0), as_destination(&new)))
    })
}
