//! MathML as TeX.

use scraper::ElementRef;

use super::attribute;
use super::formulas::{accent_name, push_glyph, token_of};
use crate::text::one_line;

/// What has no TeX of its own is read as a row, so that no symbol is lost.
pub fn tex(element: ElementRef<'_>) -> String {
    let kind = element.value().name();
    if matches!(kind, "mi" | "mn" | "mo" | "mtext" | "ms") || element.child_elements().next().is_none() {
        let mut glyphs = String::new();
        one_line(&element.text().collect::<String>()).chars().for_each(|glyph| push_glyph(glyph, &mut glyphs));
        return token_of(glyphs, kind);
    }
    let shown =
        element.child_elements().filter(|child| !matches!(child.value().name(), "annotation" | "annotation-xml"));
    let parts: Vec<String> = shown.map(tex).collect();
    let base = |base: &str| if is_one_symbol(base) { base.to_owned() } else { format!("{{{base}}}") };
    let script = |script: &str| if script.len() == 1 { script.to_owned() } else { format!("{{{script}}}") };
    match (kind, &parts[..]) {
        ("msub" | "munder", [of, below]) => format!("{}_{}", base(of), script(below)),
        ("mover", [of, accent]) if let Some(name) = accent_name(accent) => format!("\\{name}{{{of}}}"),
        ("mover", [of, above]) => format!("\\overset{{{above}}}{{{of}}}"),
        ("msup", [of, above]) => format!("{}^{}", base(of), script(above)),
        ("msubsup" | "munderover", [of, below, above]) => format!("{}_{}^{}", base(of), script(below), script(above)),
        ("mfrac", [top, bottom]) if matches!(attribute(element, "linethickness"), Some("0" | "0px" | "0pt")) => {
            format!("\\begin{{matrix}}{top} \\\\ {bottom}\\end{{matrix}}")
        }
        ("mfrac", [top, bottom]) => format!("\\frac{{{top}}}{{{bottom}}}"),
        ("msqrt", _) => format!("\\sqrt{{{}}}", parts.concat()),
        ("mroot", [of, degree]) => format!("\\sqrt[{degree}]{{{of}}}"),
        ("mfenced", _) => {
            let fence = |name, usual| {
                let mut tex = String::new();
                element.attr(name).unwrap_or(usual).chars().for_each(|glyph| push_glyph(glyph, &mut tex));
                tex
            };
            let separator = crate::text::prefix(element.attr("separators").unwrap_or(","), 1);
            format!("{}{}{}", fence("open", "("), parts.join(separator), fence("close", ")"))
        }
        ("mmultiscripts", [of, ..]) => {
            let split = element.child_elements().position(|child| child.value().name() == "mprescripts");
            let (after, before) = parts.split_at(split.unwrap_or(parts.len()).clamp(1, parts.len()));
            let scripts = |parts: &[String]| -> String {
                let pairs = parts.get(1..).unwrap_or_default().chunks(2);
                pairs
                    .map(|pair| format!("{{}}_{{{}}}^{{{}}}", pair[0], pair.get(1).map_or("", |above| above)))
                    .collect()
            };
            format!("{}{}{}", scripts(before), base(of), scripts(after))
        }
        ("mtr" | "mlabeledtr", _) => parts.join(" & "),
        ("mtable", _) => format!("\\begin{{matrix}}{}\\end{{matrix}}", parts.join(" \\\\ ")),
        ("mphantom", _) => String::new(),
        _ => parts.concat(),
    }
}

fn is_one_symbol(tex: &str) -> bool {
    tex.chars().count() == 1 || (!tex.is_empty() && tex.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.'))
}
