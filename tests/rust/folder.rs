//! The folder as users treat it.

use std::sync::atomic::Ordering;

use serde_json::json;
use wechat_scrape::failure::Code;
use wechat_scrape::scrape::outcome::Status::{Existing, Saved, Updated};
use wechat_scrape::webtools::Tool;

use crate::support::pages::*;
use crate::support::world::*;

const FILE: &str = "文章 1.md";

/// A folder with one article, which its publisher has since revised.
async fn with_article() -> World {
    let world = World::new(json!({}));
    world.serve(|_| post(1, PROSE));
    world.scrape(json!({ "url": link(1) })).await;
    world.serve(|_| post(1, &format!("{PROSE}修订版")));
    world
}

fn edit(world: &World, from: &str, to: &str) -> String {
    let mut files = world.store.files();
    assert!(files.text(FILE).contains(from), "{from}");
    let edited = files.text(FILE).replacen(from, to, 1);
    files.put(FILE, edited.clone());
    edited
}

#[tokio::test(start_paused = true)]
async fn what_the_user_adds_to_the_front_matter_survives_a_refresh_in_its_place() {
    for (from, to) in [
        ("---\ntitle", "---\n# don't delete\ntitle"),
        ("\nurl:", "\n# it's \"mine\"\nurl:"),
        ("rendered: false\n", "rendered: false # don't\n"),
        ("\"文章 1\"\n", "\"文章 1\"  # 好 'x'\n  # 第二行\n"),
        ("\nid:", "\ntags:\n\t- 茶\n- 叶\nid:"),
        ("\nid:", "\nrelated: [[a]], [[b]]\nid:"),
        ("\nid:", "\nread: 1\nread: 2\nid:"),
        ("\nid:", "\nsource:\n  title: 别的\n  url: x\nid:"),
        ("\n---\n\n", "\nnote: |\n  第一行\n\n  # 不是注释\n---\n\n"),
    ] {
        let world = with_article().await;
        edit(&world, from, to);
        assert_eq!(statuses(&world.scrape(json!({ "url": link(1), "refresh": true })).await), [Updated], "{to}");
        let text = world.store.files().text(FILE);
        assert!(text.contains(to) && text.contains("修订版"), "{text}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_file_is_ours_by_its_identity_and_left_as_the_user_made_it() {
    for (from, to) in [
        ("---\ntitle", "我的笔记\n\n---\ntitle"),
        ("---\ntitle", "---\ntags: 茶\n---\n\n---\ntitle"),
        ("\nid:", "\ntitle: 另一个\nid:"),
        ("\nid:", "\n\tid:"),
        ("rendered: false\n", ""),
        ("chars: 22\n", ""),
        ("\"文章 1\"", "\"文章 1"),
        ("\"文章 1\"", "[文章"),
        ("\n---\n\n", "\n\n"),
        ("formatVersion: 2", "formatVersion: 99"),
        ("茶园", "菜园"),
    ] {
        let world = with_article().await;
        let edited = edit(&world, from, to);
        world.store.files().remove(".wechat-scrape/index.json");
        assert_eq!(
            (statuses(&world.scrape(json!({ "url": link(1) })).await), world.fetched()),
            (vec![Existing], vec![]),
            "{to}"
        );
        let refreshed = world.scrape(json!({ "url": link(1), "refresh": true })).await;
        assert_eq!(
            (statuses(&refreshed), refreshed.articles[0].file.kept_file.as_deref()),
            (vec![Saved], Some(FILE)),
            "{to}"
        );
        assert_eq!(world.store.files().text(FILE), edited);
    }
}

#[tokio::test(start_paused = true)]
async fn a_note_that_cites_an_article_is_not_that_article() {
    let world = World::new(json!({}));
    world.store.files().put("笔记.md", format!("---\nid: 2027-01-02\nurl: {}\n---\n读后感", link(1)));
    world.serve(|_| post(1, PROSE));
    assert_eq!(statuses(&world.scrape(json!({ "url": link(1) })).await), [Saved]);
}

#[tokio::test(start_paused = true)]
async fn an_article_is_found_wherever_it_was_moved_or_synced() {
    let world = with_article().await;
    (0..700).for_each(|number| _ = world.store.files().put(&format!("{number}/a/笔记.md"), ""));
    let deep = "699/a/b/c/d/e/茶.md";
    world.store.files().rename(FILE, deep);
    assert_eq!(world.scrape(json!({ "url": link(1) })).await.articles[0].file.file, deep);
    let synced = world.store.files().text(deep).replace("-1-1", "-2-1").replace("mid=1", "mid=2");
    world.store.files().put("350/a/同步来的.md", synced);
    assert_eq!((statuses(&world.scrape(json!({ "url": link(2) })).await), world.fetched()), (vec![Existing], vec![]));
}

#[tokio::test(start_paused = true)]
async fn a_renamed_file_is_not_doubled_by_two_look_ups_at_once() {
    let world = with_article().await;
    world.store.files().rename(FILE, "改名.md");
    let page = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&page, post(1, PROSE)).unwrap();
    world.serve(|url| album(url, "", 0));
    let outcome = world.scrape(json!({ "pages": [page.path()], "url": link(2) })).await;
    assert_eq!((statuses(&outcome), world.store.articles().len()), (vec![Existing, Saved], 2));
}

#[tokio::test(start_paused = true)]
async fn a_refresh_updates_the_original_and_not_a_conflict_copy() {
    let world = with_article().await;
    let (copy, before) = ("文章 1 (conflicted copy).md", world.store.files().text(FILE));
    world.store.files().put(copy, before.clone());
    world.store.files().remove(".wechat-scrape/index.json");
    assert_eq!(world.scrape(json!({ "url": link(1), "refresh": true })).await.articles[0].file.file, FILE);
    assert_eq!(world.store.files().text(copy), before);
}

#[tokio::test(start_paused = true)]
async fn albums_whose_names_differ_in_case_get_pages_that_any_system_can_tell_apart() {
    let world = World::new(json!({}));
    world.serve(|url| album(url, if url.as_str().contains("album_id=1") { "Tea" } else { "TEA" }, 1));
    for url in [ALBUM.to_owned(), ALBUM.replace("album_id=1", "album_id=2")] {
        world.scrape(json!({ "url": url })).await;
    }
    assert_eq!(world.store.under("albums/"), ["albums/TEA (2).md", "albums/Tea.md"]);
}

#[tokio::test(start_paused = true)]
async fn the_counts_are_true_when_the_folder_is_removed_during_the_call() {
    let world = World::new(json!({}));
    let store = world.store.clone();
    world.serve(move |url| {
        if mid_of(url) == 7 {
            store.files().clear();
        }
        album(url, "合集", 10)
    });
    let outcome = world.scrape(json!({ "url": ALBUM })).await;
    assert_eq!((outcome.standing.counts.saved, codes(&outcome)), (4, vec![Code::WriteFailed; 6]));
    assert_eq!(world.store.articles().len(), 4);
}

#[tokio::test(start_paused = true)]
async fn many_articles_of_one_title_cost_no_more_each_than_one() {
    let world = World::new(json!({ "maxArticles": 200 }));
    world.serve(|url| titled(mid_of(url), "早报", PROSE));
    world.scrape(json!({ "urls": links(1..=200) })).await;
    assert_eq!(world.store.articles().len(), 200);
    assert!(world.store.operations.load(Ordering::Relaxed) < 200 * 8);
}

#[tokio::test(start_paused = true)]
async fn the_search_for_a_free_name_ends() {
    let world = World::new(json!({}));
    world.serve(|_| post(1, PROSE));
    world.store.refuses_names.store(true, Ordering::Relaxed);
    assert_eq!(codes(&world.scrape(json!({ "url": link(1) })).await), [Code::WriteFailed]);
    let saving = world.web(Tool::Focus, json!({ "url": link(1), "focus": "茶", "save": true })).await;
    assert_eq!(saving.unwrap_err().code, Code::WriteFailed);
}
