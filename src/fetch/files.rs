//! A page that the user has saved and named. It is believed as WeChat itself would be.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use url::Url;

use crate::failure::{Code, Failure, Result};
use crate::regex;
use crate::wechat::page::{self, Page};
use crate::wechat::saved;

const MAX_PICTURE_BYTES: usize = 64 << 20;
/// Past this, the folder is a whole disk, named by mistake.
const MAX_ENTRIES: usize = 500_000;

/// The path itself, or the saved pages in the folder that it is and in its subfolders.
pub async fn pages_at(path: &str) -> Result<Vec<String>> {
    let path = path.to_owned();
    crate::off_thread(move || {
        if !Path::new(&path).is_dir() {
            return Ok(vec![path]);
        }
        // What stands in a page's own folder of files is its frames.
        let is_wanted = |entry: &walkdir::DirEntry| {
            entry.depth() == 0 || !regex!(r"^\.|[_.]files$|\.fld$").is_match(&entry.file_name().to_string_lossy())
        };
        let mut pages = Vec::new();
        for (count, entry) in
            walkdir::WalkDir::new(&path).sort_by_file_name().into_iter().filter_entry(is_wanted).enumerate()
        {
            if count == MAX_ENTRIES {
                let message =
                    format!("The folder holds over {MAX_ENTRIES} files. Name the subfolder that has the saved pages.");
                return Err(Failure::new(Code::TooLarge, message));
            }
            match entry {
                Ok(entry) if entry.file_type().is_dir() || !is_page(entry.path()) => {}
                Ok(entry) => pages.push(entry.path().display().to_string()),
                // Reading it will say why.
                Err(error) => pages.extend(error.path().map(|path| path.display().to_string())),
            }
        }
        let none = "The folder holds no saved pages (.html, .mhtml or .webarchive). Name another.";
        if pages.is_empty() { Err(Failure::new(Code::BadFile, none)) } else { Ok(pages) }
    })
    .await
}

fn is_page(path: &Path) -> bool {
    path.extension()
        .is_some_and(|ending| regex!("^(?i:html?|mht(ml)?|webarchive)$").is_match(&ending.to_string_lossy()))
}

/// One byte more than `max` if there is more.
fn read(path: &Path, max: usize) -> io::Result<Vec<u8>> {
    let file = File::open(path)?;
    let mut bytes = Vec::with_capacity(usize::try_from(file.metadata()?.len()).map_or(max, |size| size.min(max)) + 1);
    file.take(max as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

pub async fn page(path: &str, as_list: bool) -> Result<Page> {
    let path = std::path::PathBuf::from(path);
    crate::off_thread(move || {
        let bytes = read(&path, saved::MAX_BYTES).map_err(|error| {
            let message = format!("The file cannot be read ({error}). Give the path of a saved .html page, or a link.");
            Failure::new(Code::BadFile, message)
        })?;
        if bytes.len() > saved::MAX_BYTES {
            let message = "The file is over 256 MB, far more than a saved article. Check that it is the right one.";
            return Err(Failure::new(Code::TooLarge, message));
        }
        let mut page = saved::read(&bytes, None, &mut |place| picture_beside(&path, place))?;
        if let Page::Post(post) = &mut page {
            post.drop_embedded_bytes();
        }
        if as_list { page::as_list(page, &bytes, None) } else { Ok(page) }
    })
    .await
}

/// Only a plain file under the page's own folder, wherever `..` and links lead. The caller keeps it only if it is an image.
fn picture_beside(page: &Path, place: &str) -> Option<Vec<u8>> {
    let folder = std::path::absolute(page).ok()?.parent()?.to_owned();
    let as_address = Url::from_directory_path(&folder).ok()?.join(place).ok().filter(|url| url.scheme() == "file")?;
    // Some savers write a name's `#` or `%` as it is.
    let paths = [as_address.to_file_path().ok()?, folder.join(place.replace('\\', "/"))];
    let real_folder = fs::canonicalize(&folder).ok()?;
    // The first check keeps Windows from calling on a server that the page names.
    let inside = paths.iter().filter(|path| path.starts_with(&folder)).filter_map(|path| fs::canonicalize(path).ok());
    let path = inside.into_iter().find(|path| path.starts_with(&real_folder) && path.is_file())?;
    read(&path, MAX_PICTURE_BYTES).ok().filter(|bytes| bytes.len() <= MAX_PICTURE_BYTES)
}
