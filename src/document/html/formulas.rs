//! Formulas as TeX: from the source that an editor left on the wrapper, from MathML, or else from MathJax's drawing.

use scraper::ElementRef;
use unicode_normalization::UnicodeNormalization;

use super::flow::Flow;
use super::walker::{Context, is_block};
use super::{attribute, mathml};
use crate::document::{Block, Content};
use crate::text::{is_invisible, one_line};

/// Stands for a formula that cannot be recovered, so that the reader knows that one was there.
const LOST: &str = "\\text{[公式]}";

pub fn write(element: ElementRef<'_>, source: &str, context: &Context, flow: &mut Flow) {
    let source = source.trim();
    let bare = source
        .strip_prefix("$$")
        .and_then(|rest| rest.strip_suffix("$$"))
        .or_else(|| source.strip_prefix('$')?.strip_suffix('$'));
    let tex: String = bare
        .unwrap_or(source)
        .trim()
        .chars()
        .filter(|&c| !is_invisible(c))
        .map(|c| if c == '\u{a0}' || c == '\r' { ' ' } else { c })
        .collect();
    let tex = if tex.trim_matches(['$', ' ']).is_empty() { LOST.to_owned() } else { tex };
    if is_block(element.value().name())
        || is_tex_script(element) == Some(true)
        || matches!(attribute(element, "display"), Some("true" | "block"))
    {
        flow.block(Block::Math(tex));
    } else {
        flow.object(Content::Math(one_line(&tex)), context);
    }
}

/// For the script in which MathJax 2 keeps a formula's source: whether it stands on a line of its own.
pub fn is_tex_script(element: ElementRef<'_>) -> Option<bool> {
    Some(attribute(element, "type")?.strip_prefix("math/tex")?.contains("display"))
}

/// The TeX of a `math`, `mjx-container` or `svg` element; none if it is no formula.
pub fn source_of(element: ElementRef<'_>) -> Option<String> {
    let mut grandchildren = element.child_elements().flat_map(|child| child.child_elements());
    match element.value().name() {
        "math" => {
            let annotation = grandchildren.find(|child| attribute(*child, "encoding") == Some("application/x-tex"));
            annotation
                .and_then(|annotation| annotation.text().next())
                .or_else(|| attribute(element, "alttext"))
                .map(str::to_owned)
                .or_else(|| Some(mathml::tex(element)))
        }
        "svg" => grandchildren
            .find(|group| attribute(*group, "data-mml-node").is_some())
            .map(|math| drawn(math).unwrap_or_default()),
        _ => {
            // Beside its drawing, MathJax leaves MathML for screen readers.
            let spoken = grandchildren.find(|child| child.value().name() == "math");
            let drawing = || element.child_elements().find(|child| child.value().name() == "svg");
            Some(spoken.or_else(drawing).and_then(source_of).unwrap_or_default())
        }
    }
}

/// MathJax names each group after its MathML element and each glyph by its code point.
/// None at the first construct that we do not know: a wrong formula is worse than a missing one.
fn drawn(group: ElementRef<'_>) -> Option<String> {
    let kind = attribute(group, "data-mml-node")?;
    if matches!(kind, "mi" | "mn" | "mo" | "mtext") {
        return token(group, kind);
    }
    let parts: Vec<String> = inner_groups(group).into_iter().map(drawn).collect::<Option<_>>()?;
    let has_bar = || group.child_elements().any(|child| child.value().name() == "rect");
    let braced = |base: &str| if base.chars().count() == 1 { base.to_owned() } else { format!("{{{base}}}") };
    Some(match (kind, &parts[..]) {
        ("math" | "mrow" | "TeXAtom" | "mstyle" | "mspace" | "mtd", _) => parts.concat(),
        ("msub" | "munder", [base, below]) => format!("{}_{{{below}}}", braced(base)),
        ("msup", [base, above]) => format!("{}^{{{above}}}", braced(base)),
        ("mfrac", [top, bottom]) if has_bar() => format!("\\frac{{{top}}}{{{bottom}}}"),
        // The sign itself is drawn last.
        ("msqrt", [inside @ .., _]) => format!("\\sqrt{{{}}}", inside.concat()),
        ("mover", [base, accent]) => format!("\\{}{{{base}}}", accent_name(accent)?),
        ("munderover", [base, below, above]) => format!("{}_{{{below}}}^{{{above}}}", braced(base)),
        ("msubsup", [base, above, below]) => format!("{}_{{{below}}}^{{{above}}}", braced(base)),
        ("mtr", _) => parts.join(" & "),
        ("mtable", _) => format!("\\begin{{matrix}}{}\\end{{matrix}}", parts.join(" \\\\ ")),
        _ => return None,
    })
}

/// Groups without a name only position what is in them.
fn inner_groups(group: ElementRef<'_>) -> Vec<ElementRef<'_>> {
    let groups = group.child_elements().filter(|child| child.value().name() == "g");
    groups
        .flat_map(|child| if attribute(child, "data-mml-node").is_some() { vec![child] } else { inner_groups(child) })
        .collect()
}

pub fn accent_name(accent: &str) -> Option<&'static str> {
    let names = [
        ("\\hat{}", "hat"),
        ("\\sim ", "tilde"),
        ("˜", "tilde"),
        ("¯", "bar"),
        ("˙", "dot"),
        ("→", "vec"),
        ("\u{20d7}", "vec"),
    ];
    names.iter().find(|(sign, _)| *sign == accent).map(|(_, name)| *name)
}

fn token(group: ElementRef<'_>, kind: &str) -> Option<String> {
    let mut tex = String::new();
    for glyph in group.child_elements() {
        let Some(code) = attribute(glyph, "data-c") else {
            tex.extend((glyph.value().name() == "text").then(|| glyph.text())?);
            continue;
        };
        match char::from_u32(u32::from_str_radix(code, 16).ok()?)? {
            // The pieces of a tall bracket.
            '\u{239b}'..='\u{23b3}' => return None,
            glyph => push_glyph(glyph, &mut tex),
        }
    }
    Some(token_of(tex, kind))
}

pub fn push_glyph(glyph: char, tex: &mut String) {
    match glyph {
        '{' | '}' | '%' | '#' | '&' | '_' | '$' => tex.extend(['\\', glyph]),
        '\\' => tex.push_str("\\backslash "),
        '^' | 'ˆ' => tex.push_str("\\hat{}"),
        '~' => tex.push_str("\\sim "),
        // Italic letters are what TeX draws for plain ones.
        '\u{1d434}'..='\u{1d467}' | '\u{1d6e2}'..='\u{1d71b}' | 'ℎ' => tex.extend(std::iter::once(glyph).nfkc()),
        _ => tex.push(glyph),
    }
}

/// Words stand upright.
pub fn token_of(tex: String, kind: &str) -> String {
    let is_word = kind == "mtext" || (kind == "mi" && tex.chars().count() > 1 && tex.chars().all(char::is_alphabetic));
    if is_word && !tex.is_empty() { format!("\\text{{{tex}}}") } else { tex }
}
