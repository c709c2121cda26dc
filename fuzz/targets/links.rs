#![no_main]

use wechat_scrape::wechat::dates::DateRange;
use wechat_scrape::wechat::link::{ARTICLE_HOST, Link};
use wechat_scrape::wechat::paste::{echo, find_links};

libfuzzer_sys::fuzz_target!(|text: &str| {
    echo(text);
    let _ = DateRange::parse(Some(text), None);
    for link in find_links(text).iter().filter_map(|address| Link::parse(address).ok()) {
        // A saved link must find its article again, and a key is part of a file name.
        assert_eq!(Link::parse(link.url.as_str()).map(|again| again.key()), Ok(link.key()));
        assert!(link.key().bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte)));
        assert!(
            link.url.host_str() != Some(ARTICLE_HOST) || link.url.query_pairs().all(|(name, _)| name != "pass_ticket")
        );
    }
});
