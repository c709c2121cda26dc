//! What a model is shown.

use serde_json::{Value, json};
use wechat_scrape::options::Door;
use wechat_scrape::webtools::Tool;

use crate::support::pages::*;
use crate::support::world::*;

fn length(list: &Value) -> usize {
    list.as_array().map_or(0, Vec::len)
}

#[tokio::test(start_paused = true)]
async fn a_result_fits_any_budget_and_accounts_for_all_that_it_leaves_out() {
    for max_bytes in [1000, 2500, 9000, 48_000] {
        let world = World::at(Door::Dsh, json!({ "maxResultBytes": max_bytes, "maxArticles": 40 }));
        world.serve(|url| match mid_of(url) {
            0 => album(url, "合集", 50),
            mid if mid % 4 == 0 => notice("该内容已被发布者删除").into(),
            mid => post(mid, &with_images(1..=mid).repeat(mid % 5)).into(),
        });
        for call in [json!({ "url": ALBUM }), json!({ "url": ALBUM, "focus": "茶园" }), json!({ "url": link(39) })] {
            let value = world.show(call).await;
            assert!(value.to_string().len() <= max_bytes && value["caution"].is_string(), "{value}");
            let counted: u64 = value["counts"].as_object().unwrap().values().map(|count| count.as_u64().unwrap()).sum();
            let named = length(&value["articles"]) + length(&value["failures"]) + length(&value["moreFiles"]["names"]);
            assert!(named as u64 + value["omitted"].as_u64().unwrap_or(0) >= counted && named > 0, "{value}");
        }
    }
}

#[tokio::test(start_paused = true)]
async fn brief_gives_counts_failures_and_new_paths_alone() {
    let world = World::at(Door::Dsh, json!({}));
    world.serve(|url| album(url, "合集", 3));
    world.scrape(json!({ "url": link(1) })).await;
    let value = world.show(json!({ "url": ALBUM, "brief": true })).await;
    let path = |mid| json!({ "file": format!("文章 {mid}.md"), "status": "saved", "paidPreview": false });
    assert_eq!(value["articles"], json!([path(2), path(3)]));
    assert_eq!((&value["counts"]["existing"], length(&value["lists"][0]["links"])), (&json!(1), 0));
}

#[tokio::test(start_paused = true)]
async fn an_image_is_a_mark_and_with_focus_the_best_match_is_first_and_images_are_on_request() {
    let world = World::new(json!({}));
    world.serve(|url| {
        post(
            mid_of(url),
            &(with_images(["a", "b"]) + ["", "<p>锅温不高。</p>", "<p>炒青的锅温在两百度。</p>"][mid_of(url) - 1]),
        )
    });
    let plain = world.scrape(json!({ "url": link(1) })).await.articles.remove(0).details;
    assert_eq!((plain.excerpt, plain.clipped, plain.images.len()), (format!("{PROSE}\n\n[图1]\n\n[图2]"), false, 2));
    for (include_images, count) in [(None, 0), (Some(true), 2)] {
        let outcome =
            world.scrape(json!({ "urls": links(1..=3), "focus": "炒青 锅温", "includeImages": include_images })).await;
        assert_eq!(
            outcome.articles.iter().map(|article| article.details.title.as_str()).collect::<Vec<_>>(),
            ["文章 3", "文章 2", "文章 1"]
        );
        assert!(
            outcome
                .articles
                .iter()
                .all(|article| article.details.images.len() == count && !article.details.excerpt.contains("qpic"))
        );
    }
}

#[tokio::test(start_paused = true)]
async fn every_web_tools_value_fits_the_budget_and_says_that_it_was_cut() {
    let world = World::at(Door::Dsh, json!({}));
    let long = PROSE.repeat(9);
    let many = |each: &dyn Fn(usize) -> String| (0..300).map(each).collect::<String>();
    let page =
        many(&|number| format!("<meta property=og:{number} content={long}><p><a href=/{number}>{long}</a>{long}</p>"))
            + "<table>"
            + &many(&|_| format!("<tr><td>{long}<td>{long}"));
    let feed = format!(
        "<rss>{}</rss>",
        many(&|number| format!(
            "<item><link>/{number}/{long}</link><description>{}</description></item>",
            long.repeat(9)
        ))
    );
    world.serve(move |url| if url.path() == "/feed.xml" { feed.clone() } else { page.clone() });
    for tool in Tool::ALL.iter().filter(|tool| **tool != Tool::Headers) {
        let url = if matches!(tool, Tool::Feed | Tool::Sitemap) {
            "https://example.com/feed.xml"
        } else {
            "https://example.com/"
        };
        let most = json!({ "url": url, "maxChars": 1e6, "limit": 200, "maxRows": 200, "maxItems": 50, "includeContent": true, "full": true });
        let value = world.web(*tool, most).await.unwrap();
        assert!(
            (40_000..=48_000).contains(&value.to_string().len()) && value["truncated"] == true,
            "{tool:?}: {}",
            value.to_string().len()
        );
    }
}
