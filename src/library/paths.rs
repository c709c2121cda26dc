//! A file that a caller names.

use crate::archive::store::Store;
use crate::archive::{SavedFile, scan};
use crate::failure::{Code, Failure, Result};
use crate::text::{abridge, one_line};

/// Takes a whole path, one from the output folder, or one from a folder above that. Nothing else is ever read.
pub async fn saved_file(store: &dyn Store, typed: &str) -> Result<SavedFile> {
    let names = |path: &str| -> Vec<String> {
        path.split(['/', '\\']).filter(|name| !matches!(*name, "" | ".")).map(str::to_owned).collect()
    };
    let typed = typed.trim().trim_matches(['"', '\'']);
    let (folder, path) = (names(&store.display("")), names(typed));
    let is_whole = typed.starts_with(['/', '\\']) || typed.get(1..2) == Some(":");
    let is_same = |(a, b): (&String, &String)| a == b || (cfg!(windows) && a.eq_ignore_ascii_case(b));
    let is_forbidden =
        |name: &String| name.starts_with('.') || name.contains('\0') || (cfg!(windows) && name.contains(':'));
    for shared in (if is_whole { folder.len() } else { 0 })..=folder.len() {
        let Some((start, rest)) = path.split_at_checked(shared) else { break };
        if start.iter().zip(&folder[folder.len() - shared..]).all(is_same)
            && !rest.iter().any(is_forbidden)
            && let Some(file) = scan::read(store, &rest.join("/")).await?
        {
            return Ok(file);
        }
    }
    let message = format!(
        "{} is not a saved article in {}. Give the path that a search of the folder shows.",
        abridge(&one_line(typed), 300),
        store.display("")
    );
    Err(Failure::new(Code::BadArgument, message))
}
