//! Makes one file of some saved articles, as the user has edited them. Each is read once, into the tree that every format is
//! written from, and only one is in memory at a time.

mod book;
mod catalogue;
mod destination;
mod epub;
mod formulas;
mod package;
mod page;
mod pictures;
mod word;

use std::fs::File;
use std::io::{self, BufWriter};
use std::sync::Arc;

use serde::Serialize;
use tokio_util::sync::CancellationToken;

use self::book::{Book, Entry, Source, Writer};
use self::destination::{Destination, Kind};
use super::selection::{Criteria, Query};
use super::{Shelf, paths};
use crate::archive::record::Record;
use crate::archive::store::Store;
use crate::failure::{Code, Failure, Result};
use crate::net::BrowserSettings;
use crate::options;
use crate::options::Rule::Required;

options! {
    pub struct Arguments {
        /// The file to make: .epub, .html, .docx, .pdf or .csv
        to: String, Required;
        criteria: Criteria;
        /// Only these saved files
        files: Vec<String>;
        /// Title of the book; else that of its album, its account or its one article
        title: Option<String>;
        /// Replace the file if it exists
        overwrite: bool;
    }
}

#[derive(Debug, Default, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct Exported {
    pub file: String,
    /// How many articles it has.
    pub total: usize,
    /// How many images it lacks. Each is named where it would stand.
    pub images_missing: usize,
    /// What could not be shown as it is, and where.
    pub notes: Vec<String>,
}

pub struct Export<'a> {
    pub store: Arc<dyn Store>,
    pub shelf: &'a Shelf,
    pub browser: &'a BrowserSettings,
    /// A model may write only into the output folder.
    pub is_confined: bool,
    pub cancel: &'a CancellationToken,
}

impl Export<'_> {
    pub async fn run(&self, arguments: &Arguments) -> Result<Exported> {
        let destination = Destination::check(&self.store, arguments, self.is_confined).await?;
        let (entries, album, unreadable) = self.entries(arguments).await?;
        let book = Book::new(entries, arguments.title.clone().or(album));
        let (kind, source) = (destination.kind, Source::new(Arc::clone(&self.store), self.cancel.clone()));
        let (staged, page) = (destination.stage().await?, destination.page_to_print().await?);
        let file = page.as_ref().unwrap_or(&staged).reopen().map_err(|error| destination.unwritable(&error))?;
        let written = crate::off_thread(move || Ok(write(kind, &book, source, file))).await?;
        let mut exported = written.map_err(|error| destination.unwritable(&error))?;
        #[cfg(feature = "browser")]
        if let Some(page) = page {
            self.cancel
                .run_until_cancelled(crate::net::browser::print(self.browser, page.path(), staged.path()))
                .await
                .transpose()?;
        }
        exported.notes.splice(0..0, unreadable);
        if !self.cancel.is_cancelled() {
            exported.file = destination.publish(staged).await?;
        }
        Ok(exported)
    }

    /// Also the title of the album that was asked for, and a note on files that could not be searched.
    async fn entries(
        &self,
        Arguments { criteria, files, .. }: &Arguments,
    ) -> Result<(Vec<Entry>, Option<String>, Option<String>)> {
        let (store, mut named) = (&*self.store, Vec::new());
        for file in files {
            named.push(paths::saved_file(store, file).await?.path);
        }
        let entry = |path: &str, text: &str| {
            Some(Entry { path: path.to_owned(), fields: Record::parse(text.as_bytes())?.record.fields })
        };
        let chosen = Query::new(criteria)?.among(named).select(store, self.shelf, self.cancel, entry).await?;
        let entries: Vec<Entry> =
            chosen.found.into_iter().map(|ranked| ranked.item).filter(|entry| entry.fields.is_of_article()).collect();
        if entries.is_empty() {
            let message = format!(
                "No saved article in {} matches, so no file was made. Try fewer conditions, or set outputDir.",
                store.display("")
            );
            return Err(Failure::new(Code::Empty, message));
        }
        Ok((entries, chosen.album, chosen.advice))
    }
}

fn write(kind: Kind, book: &Book, mut source: Source, file: File) -> io::Result<Exported> {
    let file = BufWriter::with_capacity(1 << 18, file);
    let mut writer: Box<dyn Writer> = match kind {
        Kind::Csv => return catalogue::write(book, &source, file).map(|()| source.into_result(book)),
        Kind::Html | Kind::Pdf => Box::new(page::Page::new(book, file)?),
        Kind::Epub => Box::new(epub::Epub::new(file)?),
        Kind::Word => Box::new(word::Word::new(book, file)),
    };
    for (entry, number) in book.entries.iter().zip(1..) {
        let blocks = source.chapter(entry, &mut *writer)?;
        writer.chapter(number, entry.title(), &blocks)?;
    }
    writer.finish(book)?;
    Ok(source.into_result(book))
}
