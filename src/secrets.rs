//! What belongs to whoever copied a link or set a cookie, and must reach no file, result or log.

use std::borrow::Cow;

use memchr::memmem;
use url::Url;

use crate::regex;

/// WeChat's own names, dropped on any host. `scenenote` nests a whole link with more of them.
const SECRETS: [&str; 6] = ["pass_ticket", "exportkey", "appmsg_token", "wxtoken", "poc_token", "scenenote"];
/// Other sites give these names other meanings.
const SECRETS_AT_WECHAT: [&str; 3] = ["key", "uin", "sessionid"];
/// A shorter value is a flag or a placeholder, or so likely to stand in a text by chance that hiding it would damage the text.
const TOKEN_BYTES: usize = 16;
const HIDDEN: &str = "hidden";

fn is_secret(name: &str, at_wechat: bool) -> bool {
    let name = name.trim_start_matches("amp;");
    SECRETS.contains(&name) || (at_wechat && (SECRETS_AT_WECHAT.contains(&name) || name.starts_with("sharer_")))
}

fn is_at_wechat(url: &Url) -> bool {
    url.host_str().is_some_and(|host| host.ends_with("weixin.qq.com"))
}

/// Keeps the parameters that `keep` accepts, byte for byte: signatures do not survive re-encoding.
pub fn retain_parameters(url: &mut Url, keep: impl Fn(&str) -> bool) {
    let pairs = url.query().unwrap_or_default().split('&');
    let kept: Vec<&str> =
        pairs.filter(|pair| !pair.is_empty() && keep(pair.split('=').next().unwrap_or_default())).collect();
    let query = kept.join("&");
    if query.len() != url.query().map_or(0, str::len) {
        url.set_query((!query.is_empty()).then_some(&query));
    }
}

pub fn without_secrets(mut url: Url) -> Url {
    if url.query().is_some() {
        let at_wechat = is_at_wechat(&url);
        retain_parameters(&mut url, |name| !is_secret(name, at_wechat));
    }
    url
}

/// Authors paste links from their own session, and a page shows them as text too.
pub fn out_of_text(text: &str) -> Cow<'_, str> {
    out_of_links(text, 1, false)
}

/// A header's link may be relative to the address that answered.
pub fn out_of_header<'t>(value: &'t str, from: &Url) -> Cow<'t, str> {
    out_of_links(value, 1, is_at_wechat(from))
}

/// Code may show how such a link is built, so only what is long enough for a real token goes.
pub fn out_of_code(code: &str) -> Cow<'_, str> {
    out_of_links(code, TOKEN_BYTES, false)
}

/// Markup as it may be kept: without scripts, and with each attribute, text and piece of code cleaned as a reader would.
pub fn out_of_markup(markup: &str) -> String {
    let markup = regex!(r"(?is)<script[\s>].*?(?:</script\s*>|\z)").replace_all(markup, "");
    let (mut clean, mut is_in_tag, mut code_depth) = (String::with_capacity(markup.len()), false, 0_usize);
    let mut start = 0;
    for end in memchr::memchr3_iter(b'<', b'>', b'"', markup.as_bytes()).chain([markup.len()]) {
        let piece = &markup[start..end];
        if clean.ends_with('<') {
            match piece.split([' ', '\n']).next() {
                Some("pre" | "code") => code_depth += 1,
                Some("/pre" | "/code") => code_depth = code_depth.saturating_sub(1),
                _ => {}
            }
        }
        let shortest = if code_depth > 0 && !is_in_tag { TOKEN_BYTES } else { 1 };
        let is_relative = is_in_tag && piece.starts_with('/') && !piece.starts_with("//");
        let sign = markup.get(end..end + 1).unwrap_or_default();
        clean.extend([&out_of_links(piece, shortest, is_relative), sign]);
        (is_in_tag, start) = (sign == "<" || (is_in_tag && sign != ">"), end + 1);
    }
    clean
}

fn out_of_links(text: &str, shortest_value: usize, is_from_wechat: bool) -> Cow<'_, str> {
    let (mut clean, mut done) = (String::new(), 0);
    let is_name = |c: char| c.is_ascii_alphanumeric() || "_;".contains(c);
    let is_value = |c: char| c.is_ascii_alphanumeric() || "%+/=_*-".contains(c);
    let mut wechat_named = None;
    for sign in memchr::memchr2_iter(b'?', b'&', text.as_bytes()) {
        let rest = &text[sign + 1..];
        let (name, after) = rest.split_at(rest.len() - rest.trim_start_matches(is_name).len());
        let Some(value) = after.strip_prefix('=').filter(|_| is_secret(name, true)) else { continue };
        let after_value = value.trim_start_matches(is_value);
        let at_wechat = is_from_wechat
            || wechat_named.get_or_insert_with(|| text.find("weixin.qq.com/")).is_some_and(|at| at < sign);
        if is_secret(name, at_wechat) && value.len() - after_value.len() >= shortest_value {
            clean.push_str(&text[done.min(sign)..sign]);
            done = text.len() - after_value.len();
            // The next parameter takes the place after the question mark.
            if after_value.starts_with('&') && (text.as_bytes()[sign] == b'?' || clean.ends_with('?')) {
                clean.extend((!clean.ends_with('?')).then_some('?'));
                done += 1;
            }
        }
    }
    if done == 0 { text.into() } else { (clean + &text[done..]).into() }
}

/// A page's source without the session values that its scripts and links hold, however they are quoted or escaped.
pub fn out_of_source(source: &str) -> Cow<'_, str> {
    regex!(
        r#"(?i-u)((?:\b|%26|%3f|x26)[\w.]*(?:ticket|token|key|uin|session_?id|scenenote|sharer_\w+|cookie)["']?\s*(?:[:=]|%3d)\s*(?:""\s*\|\|\s*|''\s*\|\|\s*|\w+\()*\\?["']?)[\w%+/=*.@-]+"#
    )
    .replace_all(source, format!("${{1}}{HIDDEN}"))
}

/// The cookies that a request carried, which its answer may echo.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct SentCookies(pub Vec<(String, String)>);

impl SentCookies {
    /// For any answer: hides each `name=value`, and each value that is long enough to be nothing else.
    pub fn hide(&self, bytes: Vec<u8>) -> Vec<u8> {
        self.hide_values_from(TOKEN_BYTES, bytes)
    }

    /// For an answer that is no article, where a word lost by chance costs nothing.
    pub fn hide_thoroughly(&self, bytes: Vec<u8>) -> Vec<u8> {
        self.hide_values_from(4, bytes)
    }

    fn hide_values_from(&self, shortest: usize, bytes: Vec<u8>) -> Vec<u8> {
        let mut swaps = Vec::new();
        for (name, value) in self.0.iter().map(|(name, value)| (name, value.trim_matches('"'))) {
            let decoded = percent_encoding::percent_decode_str(value).decode_utf8_lossy().into_owned();
            for spelling in
                [value.to_owned(), decoded, url::form_urlencoded::byte_serialize(value.as_bytes()).collect()]
            {
                let label = if spelling.len() >= shortest { String::new() } else { format!("{name}=") };
                swaps.extend((spelling.len() >= shortest.min(6)).then_some((spelling, label)));
            }
        }
        // The longest first, because one value may be part of another.
        swaps.sort_unstable_by(|a, b| b.0.len().cmp(&a.0.len()).then(a.cmp(b)));
        swaps.dedup();
        swaps.iter().fold(bytes, |bytes, (value, label)| {
            replace(bytes, &format!("{label}{value}"), &format!("{label}{HIDDEN}"))
        })
    }
}

fn replace(bytes: Vec<u8>, old: &str, new: &str) -> Vec<u8> {
    let (mut replaced, mut done) = (Vec::new(), 0);
    for at in memmem::find_iter(&bytes, old) {
        replaced.extend_from_slice(&bytes[done..at]);
        replaced.extend_from_slice(new.as_bytes());
        done = at + old.len();
    }
    if done == 0 { bytes } else { [&replaced, &bytes[done..]].concat() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_link_in_a_text_loses_its_secrets_and_nothing_else() {
        for (text, clean) in [
            ("见 https://a.cn/?a=1&pass_ticket=X%2B&b=2。", "见 https://a.cn/?a=1&b=2。"),
            ("/s?pass_ticket=X&wxtoken=7&mid=1#rd", "/s?mid=1#rd"),
            ("/s?pass_ticket=X", "/s"),
            ("mp.weixin.qq.com/s?mid=1&amp;key=X&uin=Y。", "mp.weixin.qq.com/s?mid=1。"),
            ("https://a.cn/?key=name", "https://a.cn/?key=name"),
            ("其中 pass_ticket=票据，&pass_ticket= 不变", "其中 pass_ticket=票据，&pass_ticket= 不变"),
        ] {
            assert_eq!(out_of_text(text), clean);
        }
        assert_eq!(out_of_code("'&pass_ticket=%s&exportkey=0123456789abcdef'"), "'&pass_ticket=%s'");
    }

    #[test]
    fn a_source_loses_session_values_in_every_spelling() {
        let source = r#"var pass_ticket = "" || "SECRET"; {key: JsDecode('SECRET'), "uin":"SECRET"} ?a=1\x26wxtoken=SECRET u=%26exportkey%3DSECRET window.appmsg_token = 'SECRET'"#;
        let clean = out_of_source(source);
        assert!(!clean.contains("SECRET") && clean.contains("?a=1"), "{clean}");
    }

    #[test]
    fn a_short_cookie_value_is_left_in_an_article_and_hidden_in_an_error_page() {
        let pair = |name: &str, value: &str| (name.to_owned(), value.to_owned());
        let sent = SentCookies(vec![pair("lang", "zh_CN"), pair("sid", "SECRET"), pair("t", "0123456789abcde+=")]);
        let echo = || b"zh_CN sid=SECRET 0123456789abcde%2B%3D".to_vec();
        assert_eq!(sent.hide(echo()), b"zh_CN sid=hidden hidden");
        assert_eq!(sent.hide_thoroughly(echo()), b"hidden sid=hidden hidden");
    }
}
