#![no_main]

use wechat_scrape::document::Format;
use wechat_scrape::wechat::page::Page;
use wechat_scrape::wechat::saved;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(Page::Post(mut post)) = saved::read(bytes, None, &mut |place| Some(place.as_bytes().to_vec())) {
        post.drop_embedded_bytes();
        wechat_scrape::archive::media::cards(&Format::Markdown.write(&post.blocks));
    }
});
