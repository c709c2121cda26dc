//! A page that the user has saved and named. It is believed as WeChat itself would be.

use std::io::Read;

use crate::failure::{Code, Failure, Result};
use crate::wechat::page::{self, MAX_PAGE_BYTES, Page};

pub async fn page(path: &str, as_list: bool) -> Result<Page> {
    let path = path.to_owned();
    crate::off_thread(move || {
        let mut bytes = Vec::new();
        std::fs::File::open(path)
            .and_then(|file| file.take(MAX_PAGE_BYTES as u64 + 1).read_to_end(&mut bytes))
            .map_err(|error| {
                Failure::new(
                    Code::BadFile,
                    format!("The file cannot be read ({error}). Give the path of a saved .html page, or a link."),
                )
            })?;
        if as_list { page::read_as_list(&bytes, None) } else { page::read(&bytes, None) }
    })
    .await
}
