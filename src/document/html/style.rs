//! The few properties of a `style` attribute that change what a reader sees in the text.

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Display {
    None,
    Inline,
    Block,
    Flex,
}

#[derive(Debug, Clone, Copy)]
pub enum FontSize {
    Pixels(f32),
    Scale(f32),
}

/// `None` means inherited.
#[derive(Debug, Clone, Copy, Default)]
pub struct Style<'a> {
    pub display: Option<Display>,
    pub invisible: Option<bool>,
    pub bold: Option<bool>,
    pub italic: Option<bool>,
    pub struck: bool,
    pub raised: bool,
    pub lowered: bool,
    pub size: Option<FontSize>,
    pub centered: Option<bool>,
    pub keeps_newlines: Option<bool>,
    pub background: Option<&'a str>,
    pub is_monospace: bool,
    /// With a background: no larger than a bullet, or no higher than a divider.
    pub is_tiny: bool,
    /// What a list counts in.
    pub counter: Option<&'a str>,
}

impl<'a> Style<'a> {
    pub fn parse(source: &'a str) -> Self {
        let mut style = Self::default();
        let bytes = source.as_bytes();
        let (mut start, mut background_at) = (0, None);
        for end in memchr::memchr_iter(b';', bytes).chain([bytes.len()]) {
            let declaration = source[start..end].trim_ascii_start();
            // The first letter rules out most properties without a search for the colon.
            if matches!(
                declaration.bytes().next().map(|byte| byte.to_ascii_lowercase()),
                Some(b'd' | b'f' | b't' | b'v' | b'w')
            ) && let Some(colon) = declaration.bytes().position(|byte| byte == b':')
            {
                style.set(declaration[..colon].trim_ascii_end(), &declaration[colon + 1..]);
            } else if declaration.starts_with("background") && declaration.contains("url(") {
                background_at = Some(end - declaration.len());
            } else if declaration.starts_with("list-style") {
                style.counter = declaration.split_once(':').map(|(_, value)| value.trim_ascii()).or(style.counter);
            }
            start = end + 1;
        }
        if let Some(at) = background_at {
            // The address may itself hold semicolons, as `&quot;` does.
            style.background = source[at..].split_once("url(").and_then(|(_, rest)| Some(rest.split_once(')')?.0));
            style.is_tiny = crate::regex!(r"(?:^|[; ])(?:width|height): *[12]?\d(?:\.\d+)?px").is_match(source);
        }
        style
    }

    fn set(&mut self, property: &str, value: &str) {
        if property.bytes().any(|byte| byte.is_ascii_uppercase()) {
            return self.set(&property.to_ascii_lowercase(), &value.to_ascii_lowercase());
        }
        let value = value.trim_ascii();
        let value = value.strip_suffix("!important").map_or(value, str::trim_ascii_end);
        if matches!(value, "inherit" | "unset") {
            return;
        }
        match property {
            "display" => {
                self.display = match value {
                    "none" => Some(Display::None),
                    "inline" => Some(Display::Inline),
                    "block" | "-webkit-box" => Some(Display::Block),
                    "flex" => Some(Display::Flex),
                    _ => None,
                }
            }
            "visibility" => self.invisible = Some(value == "hidden"),
            "font-weight" => {
                self.bold = Some(value.starts_with("bold") || value.parse::<u16>().is_ok_and(|weight| weight >= 600))
            }
            "font-family" => {
                let first = value.trim_start_matches("&quot;").trim_start_matches(['"', '\'']).as_bytes();
                let is_first = |name: &&str| {
                    first.get(..name.len()).is_some_and(|start| start.eq_ignore_ascii_case(name.as_bytes()))
                };
                self.is_monospace =
                    value.ends_with("monospace") || ["consolas", "menlo", "monaco", "courier"].iter().any(is_first);
            }
            "font-style" => self.italic = Some(matches!(value, "italic" | "oblique")),
            "font-size" => self.size = font_size(value),
            "font" => {
                self.bold = Some(value.split(' ').any(|word| matches!(word, "bold" | "700")));
                self.size = value.split([' ', '/']).find_map(font_size);
            }
            "text-decoration" | "text-decoration-line" => self.struck = value.contains("line-through"),
            "text-align" => self.centered = Some(value == "center"),
            "vertical-align" => (self.raised, self.lowered) = (value == "super", value == "sub"),
            "white-space" => self.keeps_newlines = Some(value.starts_with("pre") || value == "break-spaces"),
            _ => {}
        }
    }
}

fn font_size(value: &str) -> Option<FontSize> {
    let (number, unit) = value.split_at(value.bytes().position(|byte| !byte.is_ascii_digit() && byte != b'.')?);
    let number: f32 = number.parse().ok()?;
    match unit {
        "px" => Some(FontSize::Pixels(number)),
        "pt" => Some(FontSize::Pixels(number * 4.0 / 3.0)),
        "rem" => Some(FontSize::Pixels(number * 16.0)),
        "em" => Some(FontSize::Scale(number)),
        "%" => Some(FontSize::Scale(number / 100.0)),
        _ => None,
    }
}

/// Whether a `style` attribute hides its element.
pub fn hides(source: &str) -> bool {
    let may = source.contains("none") || source.contains("hidden");
    may && matches!(
        Style::parse(source),
        Style { display: Some(Display::None), .. } | Style { invisible: Some(true), .. }
    )
}
