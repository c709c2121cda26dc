//! What may be replaced. All of that is decided here, from facts alone.

use super::name::is_numbered_twin;
use super::record::Record;
use crate::document::Format;

/// One of our files, as it was when we read or wrote it.
#[derive(Debug, Clone)]
pub struct SavedFile {
    pub path: String,
    pub version: String,
    pub record: Record,
    /// The user has not edited it, protected it or made it a link.
    pub is_replaceable: bool,
    /// It is read-only, a link, or of a later release, so not even its place or its links may change.
    pub is_protected: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Intent {
    /// Save it unless it is saved.
    Add,
    /// Bring the saved file up to date.
    Renew,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Verdict {
    Create,
    Keep,
    Replace,
    /// The earlier file is the user's now, so the new one takes another name.
    CreateBeside,
}

pub fn decide(earlier: Option<&SavedFile>, is_preview: bool, intent: Intent) -> Verdict {
    let Some(earlier) = earlier else { return Verdict::Create };
    let supersedes = match (earlier.record.fields.paid_preview, is_preview) {
        (true, false) => true,
        (false, true) => false,
        _ => intent == Intent::Renew,
    };
    match (supersedes, earlier.is_replaceable) {
        (false, _) => Verdict::Keep,
        (true, true) => Verdict::Replace,
        (true, false) => Verdict::CreateBeside,
    }
}

/// Of an article's files, the one that answers for it in a format: a whole one before a preview, and one that we may
/// replace before one that we may not. A duplicate that the user or a sync tool has made is never the one.
pub fn representative(mut files: Vec<SavedFile>, format: Format) -> Option<SavedFile> {
    files.retain(|file| file.record.fields.format == format);
    let paths: Vec<String> = files.iter().map(|file| file.path.clone()).collect();
    files.into_iter().min_by_key(|file| {
        let is_duplicate = paths.iter().any(|other| is_duplicate_of(&file.path, other));
        (file.record.fields.paid_preview, is_duplicate, !file.is_replaceable, file.path.len(), file.path.clone())
    })
}

/// Duplicates are named after their original: `茶 (conflicted copy).md`, `茶 2.md`, `茶-LAPTOP.md`, `Copy of 茶.md`.
fn is_duplicate_of(path: &str, original: &str) -> bool {
    let parts = |path| {
        let (folder, name) = super::name::split(path);
        (folder, name.rsplit_once('.').map_or(name, |(stem, _)| stem))
    };
    let ((folder, stem), (its_folder, its_stem)) = (parts(path), parts(original));
    folder == its_folder && stem != its_stem && stem.contains(its_stem) && !is_numbered_twin(stem, its_stem)
}

#[cfg(test)]
mod tests {
    use super::Intent::{Add, Renew};
    use super::Verdict::{Create, CreateBeside, Keep, Replace};
    use super::*;

    fn file(path: &str, is_preview: bool, is_replaceable: bool) -> SavedFile {
        let mut record = Record::default();
        record.fields.paid_preview = is_preview;
        SavedFile { path: path.to_owned(), version: String::new(), record, is_replaceable, is_protected: false }
    }

    #[test]
    fn every_case_has_its_verdict() {
        let (whole, preview, ours, users) = (false, true, true, false);
        for (saved, owner, incoming, when_adding, when_renewing) in [
            (whole, ours, whole, Keep, Replace),
            (whole, users, whole, Keep, CreateBeside),
            (whole, ours, preview, Keep, Keep),
            (whole, users, preview, Keep, Keep),
            (preview, ours, whole, Replace, Replace),
            (preview, users, whole, CreateBeside, CreateBeside),
            (preview, ours, preview, Keep, Replace),
            (preview, users, preview, Keep, CreateBeside),
        ] {
            let verdicts = [Add, Renew].map(|intent| decide(Some(&file("a.md", saved, owner)), incoming, intent));
            assert_eq!(verdicts, [when_adding, when_renewing], "{saved} {owner} {incoming}");
        }
        assert_eq!([Add, Renew].map(|intent| decide(None, preview, intent)), [Create, Create]);
    }

    #[test]
    fn the_original_answers_and_not_a_sync_tools_copy() {
        let chosen = |files| representative(files, Format::Markdown).unwrap().path;
        for copy in
            ["茶 (conflicted copy 2027-01-02).md", "茶.sync-conflict-1.md", "茶 2.md", "茶 (1).md", "Copy of 茶.md"]
        {
            for is_original_replaceable in [true, false] {
                assert_eq!(
                    chosen(vec![file(copy, false, true), file("茶.md", false, is_original_replaceable)]),
                    "茶.md"
                );
            }
        }
        assert_eq!(chosen(vec![file("茶.md", false, false), file("茶 (2).md", false, true)]), "茶 (2).md");
        assert_eq!(chosen(vec![file("茶.md", true, true), file("别处/茶.md", false, false)]), "别处/茶.md");
    }
}
