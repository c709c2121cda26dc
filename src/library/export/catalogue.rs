//! The list of articles as CSV, for Excel.

use std::fs::File;
use std::io::{self, BufWriter, Write};

use super::book::{Book, Source};
use crate::text::one_line;

pub fn write(book: &Book, source: &Source, mut file: BufWriter<File>) -> io::Result<()> {
    // Without this mark, Excel reads the file as GBK.
    file.write_all("\u{feff}".as_bytes())?;
    let mut table = csv::WriterBuilder::new()
        .terminator(csv::Terminator::CRLF)
        .quote_style(csv::QuoteStyle::Always)
        .from_writer(file);
    table.write_record(["title", "account", "author", "date", "url", "file"])?;
    for entry in &book.entries {
        let fields = entry.fields.clone();
        let cells = [Some(entry.title().to_owned()), fields.account, fields.author, entry.day(), fields.url];
        let cells = cells
            .map(|cell| one_line(&cell.unwrap_or_default()))
            .into_iter()
            .chain([source.store.display(&entry.path)]);
        table.write_record(cells.map(as_text))?;
    }
    table.flush()
}

/// Excel runs a cell that starts with one of these signs, and with an East Asian input language with its full-width twin.
fn as_text(cell: String) -> String {
    if cell.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']) { format!("'{cell}") } else { cell }
}
