//! Seeded properties of kept sources, the filter and the outline.

use proptest::prelude::*;
use wechat_scrape::archive::sources;
use wechat_scrape::document::{Block, html, walk_inlines};
use wechat_scrape::wechat::article::{Recipe, RecipeSettings};
use wechat_scrape::wechat::page::{self, Page};
use wechat_scrape::wechat::post::Post;
use wechat_scrape::wechat::promo::habits::Habits;
use wechat_scrape::wechat::{markup, outline};

use crate::support::pages::{PROSE, older_post, post};
use crate::support::properties::{seeded, text_of};

const PIECES: &[&str] = &[
    "<p>",
    "<br>",
    "<h2>",
    "</h2>",
    "<b>",
    "</b>",
    "<li>",
    "<blockquote>",
    "</blockquote>",
    "<table><tr><td>",
    "<td>",
    "</table>",
    "<pre><code>a?pass_ticket=%s</code></pre>",
    "<p style=\"font-size:22px\">",
    "<img data-src=\"https://mmbiz.qpic.cn/a/640\" data-ratio=\"1\">",
    "<a href=\"https://mp.weixin.qq.com/s?__biz=MzA=&amp;mid=5&amp;idx=1&amp;key=SECRET\">旧文</a>",
    "<p>点击上方蓝字关注我们</p>",
    "<p>长按识别二维码关注</p>",
    "<p>往期推荐</p>",
    "01",
    "一、",
    "采摘",
    PROSE,
];

fn posts(pieces: &str) -> impl Iterator<Item = Post> {
    let body = format!("<p>{PROSE}</p>{pieces}");
    [post(1, &body), older_post(&body)].into_iter().map(|page| match page::read(page.as_bytes(), None) {
        Ok(Page::Post(post)) => *post,
        other => panic!("{other:?}"),
    })
}

fn letters(blocks: &[Block]) -> String {
    let mut text = String::new();
    walk_inlines(blocks, &mut |inline| text.extend(inline.as_str().chars().filter(|c| c.is_alphanumeric())));
    text
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn a_kept_source_gives_the_post_back(pieces in text_of(PIECES, 0..30)) {
        for mut post in posts(&pieces) {
            let again = sources::unpack(sources::pack(&mut post).text.as_bytes()).unwrap();
            let material = format!("{:?}", again.material);
            prop_assert!(!material.contains("SECRET"));
            prop_assert_eq!((again.facts, again.blocks), (post.facts, post.blocks));
        }
    }

    #[test]
    fn the_outline_changes_no_word(pieces in text_of(PIECES, 0..40)) {
        let blocks = html::read_as_tagged(html::parse(&pieces).unwrap().root_element(), None, &markup::WeChat::default());
        prop_assert_eq!(letters(&blocks), letters(&outline::recover(blocks.clone())));
    }

    #[test]
    fn every_word_that_the_filter_takes_is_in_a_removal(pieces in text_of(PIECES, 0..40)) {
        let recipe = Recipe::new(&RecipeSettings::default()).unwrap();
        for mut post in posts(&pieces) {
            let before = letters(&post.blocks).chars().count();
            let removed = recipe.filter(&mut post, &Habits::default());
            let texts = removed.iter().filter(|removal| !removal.urls.contains(&removal.text));
            let taken = texts.flat_map(|removal| removal.text.chars()).filter(|c| c.is_alphanumeric()).count();
            prop_assert_eq!(letters(&post.blocks).chars().count() + taken, before);
        }
    }
}
