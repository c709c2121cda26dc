#![no_main]

use wechat_scrape::web::{feed, image, sitemap};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let url = "https://example.com/feed".parse().expect("an address");
    if let Ok(feed) = feed::read(bytes, None) {
        feed.title();
        feed.items.iter().for_each(|item| _ = feed.entry(item, &url, true));
    }
    let _ = sitemap::read(bytes, &url, None);
    image::extension_of(bytes);
});
