//! Code from every editor: one `code` a line, lines split by `br`, or real newlines.

use scraper::{ElementRef, Node};

use super::attribute;
use super::flow::Flow;
use super::style::{Display, Style};
use super::walker::{self, Context, Walker};
use crate::document::{Block, Content};
use crate::text::{is_invisible, one_line};

/// Line numbers, window buttons and second renderings that stand beside code or a formula.
pub fn is_gutter(classes: &str) -> bool {
    classes.split(' ').any(|class| {
        matches!(
            class,
            "code-snippet__line-index"
                | "mac-sign"
                | "line-numbers-rows"
                | "linenos"
                | "lineno"
                | "pre-numbering"
                | "hljs-ln-numbers"
                | "katex-html"
                | "MathJax_Preview"
        )
    })
}

/// The first few hundred tags inside tell what an element is, and nested ones then cost no more than that each.
fn tags_inside<'a>(element: ElementRef<'a>) -> impl Iterator<Item = &'a str> {
    element.descendants().skip(1).take(400).filter_map(|node| Some(node.value().as_element()?.name()))
}

fn is_code(element: ElementRef<'_>) -> bool {
    element.value().name() == "code"
}

/// Layout editors also wrap prose in `pre`, and some write a block as a bare `code`.
pub fn is_block(element: ElementRef<'_>, style: &Style<'_>) -> bool {
    let has = |names: &[&str]| tags_inside(element).any(|name| names.contains(&name));
    if element.value().name() == "code" {
        return style.display == Some(Display::Block) || (has(&["br"]) && !has(&["img", "section", "p"]));
    }
    let holds_prose = || has(&["p", "section", "img", "table", "h1", "h2", "h3", "blockquote"]);
    let opens_with_code = || {
        let first_text = element
            .descendants()
            .take(400)
            .find(|node| node.value().as_text().is_some_and(|text| !text.trim().is_empty()));
        first_text.is_some_and(|text| {
            text.ancestors().take_while(|outer| *outer != *element).filter_map(ElementRef::wrap).any(is_code)
        })
    };
    !has(&["pre"]) && (element.child_elements().any(is_code) || !holds_prose() || opens_with_code())
}

/// Inline code can hold only text.
pub fn is_plain(element: ElementRef<'_>) -> bool {
    !tags_inside(element).any(|name| matches!(name, "img" | "a" | "pre" | "p" | "section" | "div"))
}

pub fn inline(element: ElementRef<'_>, context: &Context, flow: &mut Flow) {
    let text: String = element.text().collect();
    let code = one_line(&text);
    flow.text(&text[..text.len() - text.trim_start().len()], context);
    if !code.is_empty() {
        flow.object(Content::Code(code), context);
        flow.text(&text[text.trim_end().len()..], context);
    }
}

pub fn block<'a>(walker: &mut Walker<'a>, element: ElementRef<'a>) -> Option<Block> {
    let mut source = String::new();
    collect(walker, element, is_code(element), &mut source);
    let lines: Vec<&str> = walker.dialect.code(&source).lines().map(str::trim_end).collect();
    let text = lines.join("\n").trim_matches('\n').to_owned();
    (!text.is_empty()).then(|| Block::Code { language: language(element).unwrap_or_default(), text })
}

fn collect<'a>(walker: &mut Walker<'a>, parent: ElementRef<'a>, in_code: bool, source: &mut String) {
    let code_per_line = !in_code && parent.child_elements().any(is_code);
    let end_line = |source: &mut String| source.extend((!source.is_empty() && !source.ends_with('\n')).then_some('\n'));
    for child in parent.children() {
        if let Node::Text(text) = child.value()
            && !(code_per_line && text.trim().is_empty())
        {
            source.extend(
                text.chars().filter(|&c| !is_invisible(c) && c != '\r').map(|c| if c == '\u{a0}' { ' ' } else { c }),
            );
        }
        let Some(element) = ElementRef::wrap(child) else { continue };
        let name = element.value().name();
        let classes = attribute(element, "class").unwrap_or_default();
        let is_unselectable = attribute(element, "style").is_some_and(|style| style.contains("user-select"));
        let may_be_number = is_unselectable
            || classes.split(' ').any(|class| matches!(class, "line-number" | "linenumber" | "ln" | "lnt"));
        let numbers_lines = (name != "code" && classes.split(' ').any(|class| class == "line-numbers"))
            || (may_be_number
                && element.text().take(4).all(|text| text.trim().bytes().all(|byte| byte.is_ascii_digit())));
        if numbers_lines
            || is_gutter(classes)
            || matches!(name, "svg" | "style" | "script" | "button")
            || walker.style(element).display == Some(Display::None)
        {
            continue;
        }
        if name == "br" {
            source.push('\n');
        } else if walker::is_block(name) || (code_per_line && is_code(element)) {
            end_line(source);
            let start = source.len();
            collect(walker, element, in_code || is_code(element), source);
            source.extend((source.len() == start && is_code(element)).then_some('\n'));
            end_line(source);
        } else {
            collect(walker, element, in_code || is_code(element), source);
        }
    }
}

fn language(element: ElementRef<'_>) -> Option<String> {
    let named_by = |element: ElementRef<'_>| {
        let classes = || attribute(element, "class").unwrap_or_default().split(' ');
        let prefixed = || {
            classes().find_map(|class| {
                ["language-", "lang-", "highlight-source-"].iter().find_map(|prefix| class.strip_prefix(prefix))
            })
        };
        let beside_hljs = || {
            classes()
                .find(|class| *class != "hljs" && !class.contains(['_', '-']))
                .filter(|_| classes().any(|class| class == "hljs"))
        };
        let name = attribute(element, "data-lang")
            .or_else(|| attribute(element, "data-language"))
            .or_else(prefixed)
            .or_else(beside_hljs)?;
        let is_name = name.len() <= 24 && name.chars().all(|c| c.is_ascii_alphanumeric() || "+#-_.".contains(c));
        (is_name && !matches!(name, "undefined" | "null" | "none")).then(|| name.to_ascii_lowercase())
    };
    [Some(element), element.child_elements().find(|child| is_code(*child)), element.parent().and_then(ElementRef::wrap)]
        .into_iter()
        .flatten()
        .find_map(named_by)
}
