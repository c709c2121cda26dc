//! EPUB 3, with the older table of contents too, which many reading apps still go by.

use std::fs::File;
use std::io::{self, BufWriter};

use super::book::{Book, Writer};
use super::package::{Package, XML};
use super::page;
use super::pictures::Picture;
use crate::document::Block;
use crate::document::xhtml::Escaped;
use crate::text::fingerprint;
use crate::web::image::{data_address, media_type};

const CONTAINER: &str = r#"<container version="1.0" xmlns="urn:oasis:names:tc:opendocument:xmlns:container"><rootfiles><rootfile full-path="book/book.opf" media-type="application/oebps-package+xml"/></rootfiles></container>"#;

pub struct Epub {
    package: Package,
    manifest: Vec<String>,
}

fn chapter_name(number: usize) -> String {
    format!("a{number}.xhtml")
}

impl Epub {
    pub fn new(file: BufWriter<File>) -> io::Result<Self> {
        let mut package = Package::new(file);
        package.store("mimetype", b"application/epub+zip")?;
        package.pack("META-INF/container.xml", &[XML, CONTAINER])?;
        package.pack("book/book.css", &[page::STYLE])?;
        let mut epub = Self { package, manifest: Vec::new() };
        epub.list("book.css", "text/css", None);
        Ok(epub)
    }

    /// An item's id is its name.
    fn list(&mut self, name: &str, media_type: &str, property: Option<&str>) {
        let property = property.map(|property| format!(" properties=\"{property}\"")).unwrap_or_default();
        self.manifest.push(format!("<item id=\"{name}\" href=\"{name}\" media-type=\"{media_type}\"{property}/>\n"));
    }

    fn page(&mut self, name: &str, title: &str, body: &str, property: Option<&str>) -> io::Result<()> {
        self.list(name, "application/xhtml+xml", property);
        let head = format!(
            "<!DOCTYPE html>\n<html xmlns=\"http://www.w3.org/1999/xhtml\" xmlns:epub=\"http://www.idpf.org/2007/ops\" lang=\"zh-CN\" xml:lang=\"zh-CN\">\
             <head><title>{}</title><link rel=\"stylesheet\" type=\"text/css\" href=\"book.css\"/></head><body>\n",
            Escaped(title)
        );
        self.package.pack(&format!("book/{name}"), &[XML, &head, body, "</body></html>"])
    }
}

impl Writer for Epub {
    fn holds(&self, picture: &Picture) -> bool {
        picture.is_classic() || picture.extension == "svg"
    }

    fn picture(&mut self, picture: Picture) -> io::Result<String> {
        // As a file of the book, a drawing could run a script or load others.
        if picture.extension == "svg" {
            return Ok(data_address(picture.extension, &picture.bytes));
        }
        let name = format!("i{}.{}", self.manifest.len(), picture.extension);
        self.list(&name, &media_type(&name), None);
        self.package.store(&format!("book/{name}"), &picture.bytes)?;
        Ok(name)
    }

    fn chapter(&mut self, number: usize, title: &str, blocks: &[Block]) -> io::Result<()> {
        let body = page::article(number, title, blocks)?;
        self.page(&chapter_name(number), title, &body, body.contains("<math ").then_some("mathml"))
    }

    fn finish(mut self: Box<Self>, book: &Book) -> io::Result<()> {
        self.page("title.xhtml", &book.title, &page::title_page(book), None)?;
        let contents = format!("<nav epub:type=\"toc\">{}</nav>", page::contents(book, chapter_name));
        self.page("nav.xhtml", "目录", &contents, Some("nav"))?;

        let paths: String = book.entries.iter().map(|entry| entry.path.as_str()).collect();
        let (id, title) = (format!("wechat-scrape-{}", fingerprint(book.title.clone() + &paths)), Escaped(&book.title));
        let chapters = || {
            book.entries.iter().zip(1..).map(|(entry, number)| (Escaped(entry.title()), number, chapter_name(number)))
        };
        let point = |(title, number, name)| {
            format!(
                "<navPoint id=\"a{number}\"><navLabel><text>{title}</text></navLabel><content src=\"{name}\"/></navPoint>\n"
            )
        };
        let points: String = chapters().map(point).collect();
        let ncx = format!(
            "<ncx xmlns=\"http://www.daisy.org/z3986/2005/ncx/\" version=\"2005-1\"><head><meta name=\"dtb:uid\" content=\"{id}\"/></head>\
             <docTitle><text>{title}</text></docTitle><navMap>\n{points}</navMap></ncx>"
        );
        self.list("toc.ncx", "application/x-dtbncx+xml", None);
        self.package.pack("book/toc.ncx", &[XML, &ncx])?;

        let order =
            ["title.xhtml", "nav.xhtml"].map(str::to_owned).into_iter().chain(chapters().map(|(.., name)| name));
        let spine: String = order.map(|name| format!("<itemref idref=\"{name}\"/>\n")).collect();
        let creator =
            book.accounts().map(|names| format!("<dc:creator>{}</dc:creator>", Escaped(&names))).unwrap_or_default();
        let opf = format!(
            "<package xmlns=\"http://www.idpf.org/2007/opf\" version=\"3.0\" unique-identifier=\"id\"><metadata xmlns:dc=\"http://purl.org/dc/elements/1.1/\">\
             <dc:identifier id=\"id\">{id}</dc:identifier><dc:title>{title}</dc:title><dc:language>zh-CN</dc:language>{creator}\
             <meta property=\"dcterms:modified\">{}</meta></metadata>\n<manifest>\n{}</manifest><spine toc=\"toc.ncx\">\n{spine}</spine></package>",
            jiff::Timestamp::now().strftime("%Y-%m-%dT%H:%M:%SZ"),
            self.manifest.concat(),
        );
        self.package.pack("book/book.opf", &[XML, &opf])?;
        self.package.finish()
    }
}
