#![no_main]

use wechat_scrape::document::{Format, html};
use wechat_scrape::web::content::{self, Scope};
use wechat_scrape::wechat::promo::{Filter, Patterns};
use wechat_scrape::wechat::{markup, page};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = page::read(bytes, None);
    if let Ok(content) = content::extract(bytes, None, None, Scope { is_whole: false, anchor: Some("a") }) {
        content.text(Format::Markdown);
    }
    if let Ok(dom) = html::parse(&String::from_utf8_lossy(bytes)) {
        let mut blocks = markup::WeChat::default().read(dom.root_element(), None);
        Format::Text.write(&blocks);
        Filter { max_chars: 200, patterns: Patterns::default() }.apply(
            &mut blocks,
            &Default::default(),
            &Default::default(),
        );
        Format::Markdown.write(&blocks);
    }
});
