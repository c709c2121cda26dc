//! A Word file, with Word's own styles, lists, tables and formulas.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufWriter};

use super::book::{Book, Writer};
use super::formulas::office_math;
use super::package::{Package, XML};
use super::pictures::Picture;
use crate::document::xhtml::{Escaped, LONG_RATIO, is_caption, is_picture, outward};
use crate::document::{Block, Content, Image, Inline, Marks};

const MAIN: &str = "xmlns:w=\"http://schemas.openxmlformats.org/wordprocessingml/2006/main\"";
const OFFICE: &str = "http://schemas.openxmlformats.org/officeDocument/2006";
const DRAWING: &str = "http://schemas.openxmlformats.org/drawingml/2006";
const PACKAGE: &str = "http://schemas.openxmlformats.org/package/2006";
/// In twentieths of a point: the text's width on A4, and one level of indentation.
const MEASURE: usize = 9026;
const INDENT: usize = 480;
/// In the same unit.
const MAX_PICTURE_HEIGHT: f64 = 10_000.0;
const SLICE_HEIGHT: f64 = 6_400.0;
const EMUS_A_UNIT: f64 = 635.0;

pub struct Word {
    package: Package,
    body: String,
    relationships: Vec<String>,
    /// By the id of their relationship.
    sizes: HashMap<String, (usize, usize)>,
    /// Each list's first number.
    lists: Vec<Option<u32>>,
    drawings: usize,
}

/// Where a block stands.
#[derive(Clone, Copy, Default)]
struct Place {
    depth: usize,
    is_quoted: bool,
    /// The list whose marker its first paragraph has.
    list: Option<usize>,
}

fn text_run(properties: &str, text: &str) -> String {
    let text =
        Escaped(text).to_string().replace('\n', "</w:t><w:br/><w:t xml:space=\"preserve\">").replace('\t', "    ");
    format!("<w:r><w:rPr>{properties}</w:rPr><w:t xml:space=\"preserve\">{text}</w:t></w:r>")
}

fn paragraph(style: &str, properties: &str, runs: &str) -> String {
    format!("<w:p><w:pPr><w:pStyle w:val=\"{style}\"/>{properties}</w:pPr>{runs}</w:p>\n")
}

impl Word {
    pub fn new(book: &Book, file: BufWriter<File>) -> Self {
        let mut body = paragraph("Title", "", &text_run("", &book.title));
        body.extend(book.imprint().map(|line| paragraph("Subtitle", "", &text_run("", &line))));
        body += &paragraph("TOCHeading", "", &text_run("", "目录"));
        // A field with its entries filled in: Word adds page numbers when it is updated.
        let sign = |kind: &str| format!("<w:r><w:fldChar w:fldCharType=\"{kind}\"/></w:r>");
        let start =
            format!("{}<w:r><w:instrText>TOC \\o \"1-1\" \\h</w:instrText></w:r>{}", sign("begin"), sign("separate"));
        for (entry, number) in book.entries.iter().zip(1..) {
            let link = format!("<w:hyperlink w:anchor=\"a{number}\">{}</w:hyperlink>", text_run("", entry.title()));
            let end = if number == book.entries.len() { sign("end") } else { String::new() };
            body += &paragraph("TOC1", "", &[if number == 1 { &start } else { "" }, &link, &end].concat());
        }
        Self {
            package: Package::new(file),
            body,
            relationships: Vec::new(),
            sizes: HashMap::new(),
            lists: Vec::new(),
            drawings: 0,
        }
    }

    /// Gives its id.
    fn relate(&mut self, kind: &str, target: &str) -> String {
        let (id, mode) = (
            format!("r{}", self.relationships.len()),
            if kind == "hyperlink" { " TargetMode=\"External\"" } else { "" },
        );
        self.relationships.push(format!(
            "<Relationship Id=\"{id}\" Type=\"{OFFICE}/relationships/{kind}\" Target=\"{}\"{mode}/>",
            Escaped(target)
        ));
        id
    }

    fn blocks(&mut self, blocks: &[Block], mut place: Place) {
        for block in blocks {
            let width = MEASURE - INDENT * place.depth.min(12);
            let marker = place
                .list
                .take()
                .map(|list| format!("<w:numPr><w:ilvl w:val=\"0\"/><w:numId w:val=\"{list}\"/></w:numPr>"));
            let hanging = if marker.is_some() { 400 } else { 0 };
            let indent =
                (place.depth > 0).then(|| format!("<w:ind w:left=\"{}\" w:hanging=\"{hanging}\"/>", MEASURE - width));
            let properties = [marker, indent].into_iter().flatten().collect::<String>();
            let usual = if place.is_quoted {
                "Quote"
            } else if place.depth > 0 {
                "ListParagraph"
            } else {
                "BodyText"
            };
            if hanging > 0 && matches!(block, Block::List { .. } | Block::Quote(_) | Block::Table(_)) {
                self.body += &paragraph(usual, &properties, "");
            }
            let (style, runs) = match block {
                Block::Paragraph(inlines, _) | Block::Card(_, inlines) if is_caption(inlines) && place.depth == 0 => {
                    let upright = inlines
                        .iter()
                        .map(|inline| Inline { marks: inline.marks.with(Marks::ITALIC, false), ..inline.clone() });
                    ("Caption".to_owned(), self.runs(&upright.collect::<Vec<_>>(), width))
                }
                Block::Paragraph(inlines, _) | Block::Card(_, inlines) => {
                    ((if is_picture(inlines) { "Picture" } else { usual }).to_owned(), self.runs(inlines, width))
                }
                Block::Heading(level, inlines) => (format!("Heading{level}"), self.runs(inlines, width)),
                Block::Code { text, .. } => ("Code".to_owned(), text_run("", text)),
                Block::Math(source) => match office_math(source, true) {
                    Some(formula) => ("Picture".to_owned(), format!("<m:oMathPara>{formula}</m:oMathPara>")),
                    None => ("Code".to_owned(), text_run("", source)),
                },
                Block::Rule => ("Rule".to_owned(), String::new()),
                Block::Quote(inner) => {
                    self.blocks(inner, Place { depth: place.depth + 1, is_quoted: true, list: None });
                    continue;
                }
                Block::List { start, items } => {
                    self.lists.push(*start);
                    let inner = Place { depth: place.depth + 1, list: Some(self.lists.len()), ..place };
                    items.iter().for_each(|item| self.blocks(item, inner));
                    continue;
                }
                Block::Table(rows) => {
                    self.table(rows);
                    // Two tables in a row would become one.
                    ("TableText".to_owned(), String::new())
                }
            };
            self.body += &paragraph(&style, &properties, &runs);
        }
    }

    fn table(&mut self, rows: &[Vec<Vec<Inline>>]) {
        // A column's share grows with its longest cell, but slowly, so that short ones stay readable.
        let length = |cell: &Vec<Inline>| {
            cell.iter().map(|inline| if inline.image().is_some() { 60 } else { inline.as_str().len() }).sum::<usize>()
        };
        let weight = |column: usize| {
            rows.iter().filter_map(|row| row.get(column)).map(length).max().unwrap_or(0).clamp(6, 120).isqrt()
        };
        let weights: Vec<usize> = (0..rows.iter().map(Vec::len).max().unwrap_or(0)).map(weight).collect();
        let total = weights.iter().sum::<usize>();
        let widths: Vec<usize> = weights.iter().map(|weight| MEASURE * weight / total).collect();
        let grid: String = widths.iter().map(|width| format!("<w:gridCol w:w=\"{width}\"/>")).collect();
        self.body += &format!(
            "<w:tbl><w:tblPr><w:tblStyle w:val=\"TableGrid\"/><w:tblW w:w=\"{MEASURE}\" w:type=\"dxa\"/><w:tblLayout w:type=\"fixed\"/></w:tblPr><w:tblGrid>{grid}</w:tblGrid>"
        );
        for (index, row) in rows.iter().enumerate() {
            self.body += if index == 0 { "<w:tr><w:trPr><w:tblHeader/></w:trPr>" } else { "<w:tr>" };
            for (column, width) in widths.iter().enumerate() {
                let runs = self.runs(row.get(column).map_or(&[], Vec::as_slice), width.saturating_sub(220).max(100));
                let text = paragraph(if index == 0 { "TableHeading" } else { "TableText" }, "", &runs);
                self.body += &format!("<w:tc><w:tcPr><w:tcW w:w=\"{width}\" w:type=\"dxa\"/></w:tcPr>{text}</w:tc>");
            }
            self.body += "</w:tr>";
        }
        self.body += "</w:tbl>";
    }

    fn runs(&mut self, inlines: &[Inline], width: usize) -> String {
        let mut out = String::new();
        for linked in inlines.chunk_by(|a, b| a.link == b.link) {
            let link = linked[0].link.as_deref().and_then(outward).map(|link| self.relate("hyperlink", &link));
            let runs: String = linked.iter().map(|inline| self.run(inline, link.is_some(), width)).collect();
            out += &link.map_or_else(|| runs.clone(), |id| format!("<w:hyperlink r:id=\"{id}\">{runs}</w:hyperlink>"));
        }
        out
    }

    fn run(&mut self, inline: &Inline, is_link: bool, width: usize) -> String {
        let marks = [
            (Marks::BOLD, "<w:b/>"),
            (Marks::ITALIC, "<w:i/>"),
            (Marks::STRIKE, "<w:strike/>"),
            (Marks::SUP, "<w:vertAlign w:val=\"superscript\"/>"),
            (Marks::SUB, "<w:vertAlign w:val=\"subscript\"/>"),
        ];
        let marks: String = marks.iter().filter(|(mark, _)| inline.marks.has(*mark)).map(|(_, tag)| *tag).collect();
        let styled = |style: &str| text_run(&format!("<w:rStyle w:val=\"{style}\"/>{marks}"), inline.as_str());
        match &inline.content {
            Content::Text(_) if is_link => styled("Hyperlink"),
            Content::Text(text) => text_run(&marks, text),
            Content::Code(_) => styled("InlineCode"),
            Content::Math(source) => office_math(source, false).unwrap_or_else(|| styled("InlineCode")),
            Content::Image(image) => self.drawing(image, width as f64),
            Content::Break => "<w:r><w:br/></w:r>".to_owned(),
        }
    }

    /// A long picture is shown in slices, which Word can spread over pages.
    fn drawing(&mut self, Image { url: id, alt, .. }: &Image, room: f64) -> String {
        let (across, down) =
            self.sizes.get(id).map_or((640.0, 480.0), |&(width, height)| (width as f64, height as f64));
        let (ratio, natural) = (down / across, 15.0 * across);
        let is_long = ratio > f64::from(LONG_RATIO);
        let width = natural.min(if is_long { 0.75 * room } else { room.min(MAX_PICTURE_HEIGHT / ratio) });
        let slices = if is_long { ((width * ratio / SLICE_HEIGHT).ceil() as usize).clamp(1, 100) } else { 1 };
        let extent = format!(
            "cx=\"{:.0}\" cy=\"{:.0}\"",
            width * EMUS_A_UNIT,
            (width * ratio / slices as f64).min(MAX_PICTURE_HEIGHT) * EMUS_A_UNIT
        );
        let slice = |slice: usize| {
            self.drawings += 1;
            let (number, top, bottom) =
                (self.drawings, 100_000 * slice / slices, 100_000 - 100_000 * (slice + 1) / slices);
            format!(
                "<w:r>{}<w:drawing><wp:inline distT=\"0\" distB=\"0\" distL=\"0\" distR=\"0\"><wp:extent {extent}/><wp:docPr id=\"{number}\" name=\"图 {number}\" descr=\"{}\"/>\
                 <a:graphic><a:graphicData uri=\"{DRAWING}/picture\"><pic:pic><pic:nvPicPr><pic:cNvPr id=\"{number}\" name=\"{id}\"/><pic:cNvPicPr/></pic:nvPicPr>\
                 <pic:blipFill><a:blip r:embed=\"{id}\"/><a:srcRect t=\"{top}\" b=\"{bottom}\"/><a:stretch><a:fillRect/></a:stretch></pic:blipFill>\
                 <pic:spPr><a:xfrm><a:off x=\"0\" y=\"0\"/><a:ext {extent}/></a:xfrm><a:prstGeom prst=\"rect\"><a:avLst/></a:prstGeom></pic:spPr>\
                 </pic:pic></a:graphicData></a:graphic></wp:inline></w:drawing></w:r>",
                if slice > 0 { "<w:br/>" } else { "" },
                Escaped(alt),
            )
        };
        (0..slices).map(slice).collect()
    }

    fn numbering(&self) -> String {
        let kind = |id: usize, format: &str, text: &str| {
            format!(
                "<w:abstractNum w:abstractNumId=\"{id}\"><w:lvl w:ilvl=\"0\"><w:start w:val=\"1\"/><w:numFmt w:val=\"{format}\"/><w:lvlText w:val=\"{text}\"/></w:lvl></w:abstractNum>"
            )
        };
        let list = |(start, id): (&Option<u32>, usize)| {
            format!(
                "<w:num w:numId=\"{id}\"><w:abstractNumId w:val=\"{}\"/><w:lvlOverride w:ilvl=\"0\"><w:startOverride w:val=\"{}\"/></w:lvlOverride></w:num>",
                usize::from(start.is_some()),
                start.unwrap_or(1)
            )
        };
        let lists: String = self.lists.iter().zip(1..).map(list).collect();
        format!("<w:numbering {MAIN}>{}{}{lists}</w:numbering>", kind(0, "bullet", "•"), kind(1, "decimal", "%1."))
    }
}

impl Writer for Word {
    fn holds(&self, picture: &Picture) -> bool {
        picture.is_classic()
    }

    fn picture(&mut self, picture: Picture) -> io::Result<String> {
        let name = format!("media/{}.{}", self.relationships.len(), picture.extension);
        self.package.store(&format!("word/{name}"), &picture.bytes)?;
        let id = self.relate("image", &name);
        self.sizes.extend(picture.size.map(|size| (id.clone(), size)));
        Ok(id)
    }

    fn chapter(&mut self, number: usize, title: &str, blocks: &[Block]) -> io::Result<()> {
        let marked = format!(
            "<w:bookmarkStart w:id=\"{number}\" w:name=\"a{number}\"/>{}<w:bookmarkEnd w:id=\"{number}\"/>",
            text_run("", title)
        );
        self.body += &paragraph("Heading1", "<w:pageBreakBefore/>", &marked);
        if let [Block::Paragraph(byline, _), body @ ..] = blocks {
            let byline = self.runs(byline, MEASURE);
            self.body += &paragraph("Byline", "", &byline);
            self.blocks(body, Place::default());
        }
        Ok(())
    }

    fn finish(mut self: Box<Self>, _: &Book) -> io::Result<()> {
        let page_number =
            paragraph("Footer", "", &format!("<w:fldSimple w:instr=\"PAGE\">{}</w:fldSimple>", text_run("", "1")));
        let mode = "<w:compatSetting w:name=\"compatibilityMode\" w:uri=\"http://schemas.microsoft.com/office/word\" w:val=\"15\"/>";
        let parts = [
            ("styles", include_str!("styles.xml").to_owned()),
            ("numbering", self.numbering()),
            ("settings", format!("<w:settings {MAIN}><w:compat>{mode}</w:compat></w:settings>")),
            ("footer", format!("<w:ftr {MAIN}>{page_number}</w:ftr>")),
        ];
        let part_type = |name: &str, kind: &str| {
            format!(
                "<Override PartName=\"/word/{name}.xml\" ContentType=\"application/vnd.openxmlformats-officedocument.wordprocessingml.{kind}+xml\"/>"
            )
        };
        let defaults = [
            ("rels", "application/vnd.openxmlformats-package.relationships+xml"),
            ("xml", "application/xml"),
            ("png", "image/png"),
            ("jpg", "image/jpeg"),
            ("gif", "image/gif"),
        ];
        let mut types =
            defaults.map(|(ending, kind)| format!("<Default Extension=\"{ending}\" ContentType=\"{kind}\"/>")).concat()
                + &part_type("document", "document.main");
        let mut footer = String::new();
        for (name, text) in &parts {
            self.package.pack(&format!("word/{name}.xml"), &[XML, text])?;
            types += &part_type(name, name);
            footer = self.relate(name, &format!("{name}.xml"));
        }
        let start = format!(
            "<w:document {MAIN} xmlns:r=\"{OFFICE}/relationships\" xmlns:m=\"{OFFICE}/math\" xmlns:wp=\"{DRAWING}/wordprocessingDrawing\" \
             xmlns:a=\"{DRAWING}/main\" xmlns:pic=\"{DRAWING}/picture\"><w:body>\n"
        );
        let end = format!(
            "<w:sectPr><w:footerReference w:type=\"default\" r:id=\"{footer}\"/><w:pgSz w:w=\"11906\" w:h=\"16838\"/>\
             <w:pgMar w:top=\"1440\" w:right=\"1440\" w:bottom=\"1440\" w:left=\"1440\" w:header=\"720\" w:footer=\"720\" w:gutter=\"0\"/><w:titlePg/></w:sectPr></w:body></w:document>"
        );
        let related = |list: &str| format!("<Relationships xmlns=\"{PACKAGE}/relationships\">{list}</Relationships>");
        let main = format!(
            "<Relationship Id=\"r0\" Type=\"{OFFICE}/relationships/officeDocument\" Target=\"word/document.xml\"/>"
        );
        self.package.pack("word/document.xml", &[XML, &start, &self.body, &end])?;
        self.package.pack("word/_rels/document.xml.rels", &[XML, &related(&self.relationships.concat())])?;
        self.package.pack("_rels/.rels", &[XML, &related(&main)])?;
        self.package.pack(
            "[Content_Types].xml",
            &[XML, &format!("<Types xmlns=\"{PACKAGE}/content-types\">{types}</Types>")],
        )?;
        self.package.finish()
    }
}
