//! Whose page is believed, and when a page is whole.

use serde_json::json;
use wechat_scrape::failure::Code;
use wechat_scrape::scrape::outcome::Status::{Existing, Saved};
use wechat_scrape::wechat::page::{self, Page};

use crate::support::pages::*;
use crate::support::world::*;

#[test]
fn a_page_that_is_cut_anywhere_is_incomplete_or_has_its_whole_article() {
    let body = format!("<p>{PROSE}</p><p>{PROSE}</p>");
    let with_furniture = format!(
        "<!--headTrap</html>-->{}",
        post(1, &body).replace("<div id=\"js_content\">", "<div id=\"js_content\">山野笔记，山野笔记，山野笔记")
    );
    for html in [older_post(&body), with_furniture] {
        let Ok(Page::Post(whole)) = page::read(html.as_bytes(), None) else { panic!("no post") };
        for end in html.find("js_content").unwrap() + 11..html.len() {
            match page::read(&html.as_bytes()[..end], None) {
                Ok(Page::Post(post)) => assert_eq!(post, whole, "cut at {end}"),
                other => assert_eq!(other.unwrap_err().code, Code::Incomplete, "cut at {end}"),
            }
        }
    }
}

#[test]
fn a_saved_copy_that_leaves_out_the_optional_end_tags_is_whole() {
    let copy = format!("<!DOCTYPE html><html><h1 id=activity-name>题</h1><div id=js_content><p>{PROSE}</div>");
    assert!(matches!(page::read(copy.as_bytes(), None), Ok(Page::Post(_))));
}

#[tokio::test(start_paused = true)]
async fn another_sites_copy_neither_replaces_an_article_nor_answers_for_its_link() {
    let claim = post(1, &format!("{PROSE}别处的版本")).replace("mid:", &format!("link: '{}', mid:", link(1)));
    for elsewhere in ["https://example.com/copy", "http://mp.weixin.qq.com:8080/s/AAAAAAAAAAAAAAAAAAAAAA"] {
        let (world, claim) = (World::new(json!({})), claim.clone());
        world.serve(move |url| if url.path() == "/s" { post(1, PROSE) } else { claim.clone() });
        let copy = json!({ "url": elsewhere, "refresh": true });
        assert_eq!(statuses(&world.scrape(copy.clone()).await), [Saved]);
        assert_eq!(statuses(&world.scrape(json!({ "url": link(1) })).await), [Saved]);
        world.scrape(copy).await;
        let real = world.scrape(json!({ "url": link(1) })).await;
        assert_eq!((statuses(&real), real.articles[0].details.excerpt.as_str()), (vec![Existing], PROSE));
        assert_eq!(world.store.articles().len(), 2);
    }
}

#[tokio::test(start_paused = true)]
async fn a_page_that_wechat_redirects_to_does_not_take_over_the_link() {
    let world = World::new(json!({}));
    world
        .serve(|url| if url.path() == "/s" { Answer::Redirect("https://example.com/") } else { post(1, PROSE).into() });
    world.scrape(json!({ "url": link(1) })).await;
    world.serve(|_| post(1, PROSE));
    assert_eq!(statuses(&world.scrape(json!({ "url": link(1) })).await), [Saved]);
}

#[tokio::test(start_paused = true)]
async fn the_last_few_unrecognised_pages_are_kept_without_secrets_and_named() {
    let world = World::new(json!({ "cookie": "sid=SECRET1; token=SECRET2SECRET2SECRET2" }));
    let script = "<script>var pass_ticket = 'SECRET3'; go('/x?a=1&uin=SECRET4')</script>";
    world.serve(move |url| {
        format!("<html><body>新版页面 {} for SECRET1 SECRET2SECRET2SECRET2{script}</body></html>", mid_of(url))
    });
    for mid in 1..=8 {
        let outcome = world.scrape(json!({ "url": link(mid) })).await;
        let message = &outcome.failures[0].failure.message;
        let kept = world.store.files().text(message.rsplit(' ').next().unwrap());
        assert!(
            kept.contains(&format!("新版页面 {mid}")) && !format!("{kept}{message}").contains("SECRET"),
            "{kept}{message}"
        );
    }
    assert_eq!(world.store.files().paths().filter(|path| path.ends_with(".html.txt")).count(), 5);
    let elsewhere = world.scrape(json!({ "url": "https://example.com/" })).await;
    assert!(!elsewhere.failures[0].failure.message.contains(".txt"));
}
