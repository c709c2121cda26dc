//! The ways in which authors number their sections.

/// A later one ranks higher in an outline.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Hash)]
pub enum Numbering {
    Circled,
    Bracketed,
    Decimal,
    Arabic,
    ChineseBracketed,
    Padded,
    Chinese,
    Part,
}

/// The numbering that a line starts with, the number, and whether nothing follows it.
pub fn of(text: &str) -> Option<(Numbering, u32, bool)> {
    let text = text.trim_start_matches(|c: char| !c.is_alphanumeric() && !"(（".contains(c));
    let found = |numbering, number, rest: &str| Some((numbering, number, !rest.chars().any(char::is_alphanumeric)));
    let first = text.chars().next()?;
    if ('①'..='⑳').contains(&first) {
        return found(Numbering::Circled, first as u32 - '①' as u32 + 1, &text[first.len_utf8()..]);
    }
    if let Some(inside) = text.strip_prefix(['(', '（']) {
        let (number, is_chinese, rest) = leading_number(inside)?;
        return found(
            if is_chinese { Numbering::ChineseBracketed } else { Numbering::Bracketed },
            number,
            rest.strip_prefix([')', '）'])?,
        );
    }
    let after_word = |word: &str| {
        text.get(..word.len()).filter(|start| start.eq_ignore_ascii_case(word)).map(|_| &text[word.len()..])
    };
    if let Some(rest) = ["第", "part", "step", "chapter", "no", "top"].into_iter().find_map(after_word) {
        let (number, _, rest) = leading_number(rest.trim_start_matches([' ', '.', '-']))?;
        return found(Numbering::Part, number, rest.trim_start_matches(['章', '节', '節', '部', '分', '篇', '步']));
    }
    let (number, is_chinese, rest) = leading_number(text)?;
    let is_set_off = rest.chars().next().is_none_or(|c| !c.is_alphanumeric() && !"%％:：-+".contains(c));
    match rest.strip_prefix('.').and_then(leading_number) {
        Some((number, false, rest)) if !is_chinese => {
            found(Numbering::Decimal, number, rest).filter(|(.., is_bare)| !is_bare)
        }
        _ if first == '0' => found(Numbering::Padded, number, rest),
        _ if !is_set_off => None,
        _ if rest.starts_with([')', '）']) => found(Numbering::Bracketed, number, rest),
        _ => found(if is_chinese { Numbering::Chinese } else { Numbering::Arabic }, number, rest),
    }
}

/// A number below a hundred, whether it is in Chinese, and the rest.
fn leading_number(text: &str) -> Option<(u32, bool, &str)> {
    let digits = text.bytes().take_while(u8::is_ascii_digit).count();
    if digits > 0 {
        return Some((text[..digits].parse().ok().filter(|_| digits <= 2)?, false, &text[digits..]));
    }
    let value = |c: char| {
        "一二三四五六七八九十壹贰叁肆伍陆柒捌玖拾".chars().position(|numeral| numeral == c).map(|at| at as u32 % 10 + 1)
    };
    let values: Vec<u32> = text.chars().map_while(value).take(3).collect();
    let number = values.iter().fold(0, |sum, &value| if value == 10 { sum.max(1) * 10 } else { sum + value });
    (number > 0).then(|| (number, true, &text[3 * values.len()..]))
}
