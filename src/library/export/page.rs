//! One HTML page that needs no other file, and from which the PDF is printed. An EPUB's pages are made of the same parts.

use std::fmt::Write as _;
use std::fs::File;
use std::io::{self, BufWriter, Write};

use super::book::{Book, Writer};
use super::pictures::Picture;
use crate::document::Block;
use crate::document::xhtml::{self, Escaped};
use crate::web::image::data_address;

pub const STYLE: &str = include_str!("book.css");

pub fn title_page(book: &Book) -> String {
    let imprint: String = book.imprint().map(|line| format!("<p>{}</p>", Escaped(&line))).collect();
    format!("<header class=\"title-page\"><h1>{}</h1>{imprint}</header>\n", Escaped(&book.title))
}

/// `link` gives the address of a chapter by its number.
pub fn contents(book: &Book, link: impl Fn(usize) -> String) -> String {
    let item = |(entry, number): (&super::book::Entry, usize)| {
        format!("<li><a href=\"{}\">{}</a></li>\n", link(number), Escaped(entry.title()))
    };
    format!("<h1>目录</h1><ol>\n{}</ol>", book.entries.iter().zip(1..).map(item).collect::<String>())
}

pub fn article(number: usize, title: &str, blocks: &[Block]) -> io::Result<String> {
    let mut out = String::new();
    let (byline, body) = blocks.split_at(1);
    let write = |out: &mut String| {
        write!(out, "<article id=\"a{number}\"><header><h1>{}</h1>", Escaped(title))?;
        xhtml::write(byline, out)?;
        out.push_str("</header>\n");
        xhtml::write(body, out)
    };
    write(&mut out).map_err(io::Error::other)?;
    Ok(out + "</article>\n")
}

pub struct Page(BufWriter<File>);

impl Page {
    pub fn new(book: &Book, mut file: BufWriter<File>) -> io::Result<Self> {
        write!(
            file,
            "<!DOCTYPE html>\n<html lang=\"zh-CN\"><head><meta charset=\"utf-8\">\
             <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; img-src data:; style-src 'unsafe-inline'\">\
             <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\"><meta name=\"referrer\" content=\"no-referrer\">\
             <title>{}</title>\n<style>\n{STYLE}{}</style></head><body>\n{}<nav>{}</nav>\n",
            Escaped(&book.title),
            include_str!("page.css"),
            title_page(book),
            contents(book, |number| format!("#a{number}")),
        )?;
        Ok(Self(file))
    }
}

impl Writer for Page {
    fn holds(&self, picture: &Picture) -> bool {
        picture.is_classic() || matches!(picture.extension, "webp" | "svg" | "avif" | "bmp")
    }

    fn picture(&mut self, picture: Picture) -> io::Result<String> {
        Ok(data_address(picture.extension, &picture.bytes))
    }

    fn chapter(&mut self, number: usize, title: &str, blocks: &[Block]) -> io::Result<()> {
        self.0.write_all(article(number, title, blocks)?.as_bytes())
    }

    fn finish(mut self: Box<Self>, _: &Book) -> io::Result<()> {
        self.0.write_all(b"</body></html>\n")?;
        self.0.flush()
    }
}
