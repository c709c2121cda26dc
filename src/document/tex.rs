//! TeX as MathML.

use std::sync::LazyLock;

use math_core::{LatexToMathML, MathCoreConfig, MathDisplay};
use scraper::Html;

use super::html;

/// The parser recurses for each of these signs. A page-long derivation has a few hundred.
const MAX_GROUPS: usize = 1000;

/// A tree with one `math` element; none for TeX that cannot be read.
pub fn mathml(tex: &str, is_block: bool) -> Option<Html> {
    static CONVERTER: LazyLock<Option<LatexToMathML>> = LazyLock::new(|| {
        LatexToMathML::new(MathCoreConfig { allow_unreliable_rendering: true, ..MathCoreConfig::default() }).ok()
    });
    let converter = CONVERTER.as_ref().filter(|_| tex.matches(['{', '\\', '^', '_', '(']).count() <= MAX_GROUPS)?;
    let display = if is_block { MathDisplay::Block } else { MathDisplay::Inline };
    let convert = |tex: &str| converter.convert_with_local_state(tex, display).ok();
    // What our Markdown has in place of signs that it cannot hold.
    let tex = tex.replace("\\char36 ", "\\$").replace("\\char96 ", "‘");
    // MathJax, for which these were written, lets lines break outside an environment.
    let in_lines = || {
        (tex.contains("\\\\") && !tex.contains("\\begin"))
            .then(|| convert(&format!("\\begin{{aligned}}{tex}\\end{{aligned}}")))?
    };
    html::parse(&in_lines().or_else(|| convert(&tex))?.mathml).ok()
}
