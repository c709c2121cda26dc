//! Formulas as Word sets them, so that they can be edited there.

use scraper::ElementRef;

use crate::document::tex;
use crate::document::xhtml::Escaped;
use crate::selector;

/// None for TeX that cannot be read.
pub fn office_math(source: &str, is_block: bool) -> Option<String> {
    let tree = tex::mathml(source, is_block)?;
    Some(wrapped("oMath", &of(tree.select(selector!("math")).next()?)))
}

fn wrapped(name: &str, inside: &str) -> String {
    // An empty place shows as a box in Word, and spoils the whole formula in LibreOffice.
    let inside = if inside.is_empty() && !name.ends_with("Pr") {
        "<m:r><m:rPr><m:nor/></m:rPr><m:t>\u{200b}</m:t></m:r>"
    } else {
        inside
    };
    format!("<m:{name}>{inside}</m:{name}>")
}

fn text_of(element: ElementRef<'_>) -> String {
    Escaped(&element.text().collect::<String>()).to_string()
}

fn of(element: ElementRef<'_>) -> String {
    let (kind, children) = (element.value().name(), element.child_elements().collect::<Vec<_>>());
    // `slots` has the name of each part, with the place of the child that it is made of.
    let built = |name: &str, settings: &str, slots: &[(&str, usize)]| {
        let slot =
            |&(slot, at): &(&str, usize)| wrapped(slot, &children.get(at).map(|child| of(*child)).unwrap_or_default());
        wrapped(name, &(wrapped(&format!("{name}Pr"), settings) + &slots.iter().map(slot).collect::<String>()))
    };
    let row = |parts: &[ElementRef<'_>]| parts.iter().map(|part| of(*part)).collect::<String>();
    let is_fence = |sign: &ElementRef<'_>, signs: &str| {
        sign.value().name() == "mo" && signs.split(' ').any(|one| one == text_of(*sign))
    };
    match (kind, &children[..]) {
        ("mi" | "mn" | "mo" | "mtext", _) => {
            let text = text_of(element);
            let is_italic = kind == "mi" && text.chars().count() == 1 && element.attr("mathvariant").is_none();
            // LibreOffice takes a sign that stands by itself for an operator that lacks its operands.
            let is_in_row = element.parent().and_then(ElementRef::wrap).is_some_and(|row| {
                matches!(row.value().name(), "math" | "mrow" | "mtd" | "msqrt") && row.child_elements().nth(1).is_some()
            });
            // It also pairs brackets, which fails where the closing one carries an index.
            let is_bracket = text.contains(['(', ')', '[', ']', '{', '}', '|']);
            let style = if kind == "mtext" || is_bracket || (!is_in_row && !text.contains(char::is_alphanumeric)) {
                "<m:nor/>"
            } else if is_italic {
                ""
            } else {
                "<m:sty m:val=\"p\"/>"
            };
            let text = text.replace(['\u{2061}', '\u{2062}', '\u{fe00}', '\u{fe01}'], "");
            format!(
                "<m:r><m:rPr>{style}</m:rPr><w:rPr><w:rFonts w:ascii=\"Cambria Math\" w:hAnsi=\"Cambria Math\"/></w:rPr><m:t xml:space=\"preserve\">{text}</m:t></m:r>"
            )
        }
        ("mspace", _) => "<m:r><m:t xml:space=\"preserve\"> </m:t></m:r>".to_owned(),
        ("mphantom", _) => String::new(),
        ("mfrac", _) => {
            let has_no_bar =
                element.attr("linethickness").is_some_and(|width| width.trim_end_matches(char::is_alphabetic) == "0");
            built("f", if has_no_bar { "<m:type m:val=\"noBar\"/>" } else { "" }, &[("num", 0), ("den", 1)])
        }
        ("msqrt", _) => {
            format!("<m:rad><m:radPr><m:degHide m:val=\"1\"/></m:radPr><m:deg/><m:e>{}</m:e></m:rad>", row(&children))
        }
        ("mroot", _) => built("rad", "", &[("deg", 1), ("e", 0)]),
        ("msub", _) => built("sSub", "", &[("e", 0), ("sub", 1)]),
        ("msup", _) => built("sSup", "", &[("e", 0), ("sup", 1)]),
        ("msubsup", _) => built("sSubSup", "", &[("e", 0), ("sub", 1), ("sup", 2)]),
        ("munder", _) => built("limLow", "", &[("e", 0), ("lim", 1)]),
        ("mover", [_, sign]) if let Some(accent) = accent(&text_of(*sign)) => {
            built("acc", &format!("<m:chr m:val=\"{accent}\"/>"), &[("e", 0)])
        }
        ("mover", _) => built("limUpp", "", &[("e", 0), ("lim", 1)]),
        ("munderover", [.., above]) => wrapped(
            "limUpp",
            &(wrapped("e", &built("limLow", "", &[("e", 0), ("lim", 1)])) + &wrapped("lim", &of(*above))),
        ),
        ("mtable", rows) => {
            let columns = rows.iter().map(|row| row.child_elements().count()).max().unwrap_or(0);
            let cells = |row: &ElementRef<'_>| {
                let cells = row.child_elements().map(of).chain(std::iter::repeat(String::new()));
                wrapped("mr", &cells.take(columns).map(|cell| wrapped("e", &cell)).collect::<String>())
            };
            // TeX may end its last row with a break too.
            let filled = rows.iter().rposition(|row| row.text().next().is_some()).map_or(rows.len(), |last| last + 1);
            wrapped("m", &rows[..filled].iter().map(cells).collect::<String>())
        }
        // Only these grow with what is between them.
        ("mrow", [open, inside @ ..]) if is_fence(open, "( [ { | ‖ ⟨") && open.attr("stretchy") != Some("false") => {
            let close = inside.last().filter(|close| is_fence(close, ") ] } | ‖ ⟩"));
            let signs = format!(
                "<m:begChr m:val=\"{}\"/><m:endChr m:val=\"{}\"/>",
                text_of(*open),
                close.map(|close| text_of(*close)).unwrap_or_default()
            );
            wrapped(
                "d",
                &(wrapped("dPr", &signs) + &wrapped("e", &row(&inside[..inside.len() - usize::from(close.is_some())]))),
            )
        }
        _ => row(&children),
    }
}

/// Word wants the combining form.
fn accent(sign: &str) -> Option<char> {
    Some(match sign {
        "^" | "ˆ" => '\u{302}',
        "~" | "˜" => '\u{303}',
        "¯" | "‾" | "_" => '\u{305}',
        "˙" => '\u{307}',
        "¨" => '\u{308}',
        "→" => '\u{20d7}',
        _ => sign.chars().next().filter(|&c| unicode_normalization::char::is_combining_mark(c))?,
    })
}
