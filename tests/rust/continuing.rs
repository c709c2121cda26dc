//! A job that takes several calls.

use std::collections::HashSet;

use serde_json::json;
use tokio::time::Instant;
use wechat_scrape::failure::Code;
use wechat_scrape::options::Door;
use wechat_scrape::scrape::outcome::Status::Saved;

use crate::support::pages::*;
use crate::support::world::*;

#[tokio::test(start_paused = true)]
async fn next_differs_each_time_is_enough_by_itself_and_each_call_tells_only_what_is_new() {
    let world = World::new(json!({}));
    world.serve(|url| {
        if mid_of(url) == 3 { notice("该内容已被发布者删除").into() } else { album(url, "合集", 45) }
    });
    let mut outcomes = vec![world.scrape(json!({ "url": ALBUM })).await];
    while let Some(next) = outcomes.last().unwrap().standing.next.clone() {
        let call = [json!({ "next": next }), json!({ "url": ALBUM, "next": next }), json!({ "url": ALBUM })];
        outcomes.push(world.scrape(call[outcomes.len() % 3].clone()).await);
    }
    assert_eq!(outcomes.iter().map(|outcome| outcome.standing.pending).collect::<Vec<_>>(), [35, 25, 15, 5, 0]);
    assert_eq!(outcomes.iter().map(|outcome| &outcome.standing.next).collect::<HashSet<_>>().len(), 5);
    assert_eq!(outcomes.iter().flat_map(statuses).collect::<Vec<_>>(), [Saved; 44]);
    assert_eq!(outcomes.iter().flat_map(codes).collect::<Vec<_>>(), [Code::Deleted]);
    assert_eq!(
        (outcomes.iter().map(|outcome| outcome.lists[0].links.len()).sum::<usize>(), world.requests().len()),
        (45, 48)
    );
    assert_eq!(outcomes[0].failures[0].title.as_deref(), Some("文章 3"));
    for next in [outcomes[0].standing.next.as_deref().unwrap(), "../index-1", "more"] {
        assert_eq!(world.try_scrape(json!({ "next": next })).await.unwrap_err().code, Code::BadArgument);
    }
}

#[tokio::test(start_paused = true)]
async fn a_file_deleted_in_the_middle_of_a_job_is_fetched_again() {
    let world = World::new(json!({}));
    world.serve(|url| album(url, "合集", 12));
    world.scrape(json!({ "url": ALBUM })).await;
    world.store.files().remove("文章 4.md");
    world.scrape(json!({ "url": ALBUM })).await;
    assert_eq!(world.store.articles().len(), 12);
}

#[tokio::test(start_paused = true)]
async fn a_cancelled_refresh_saves_what_it_had_fetched_and_the_next_does_the_rest() {
    let (world, refresh) =
        (World::new(json!({ "saveImages": true, "maxArticles": 200 })), json!({ "url": ALBUM, "refresh": true }));
    world.serve(|url| album(url, "合集", 30));
    world.scrape(json!({ "url": ALBUM })).await;
    world.serve(|url| match url.path() {
        "/s" => post(mid_of(url), &format!("{}修订版", with_images([mid_of(url)]))).into(),
        path if path.contains("mmbiz") => Answer::After(seconds(15), Box::new(png(path).into())),
        _ => album(url, "合集", 30),
    });
    let holding =
        |mark: &str| world.store.articles().iter().filter(|path| world.store.files().text(path).contains(mark)).count();
    let begun = Instant::now();
    world.scrape_cancelled_after(seconds(40), refresh.clone()).await;
    assert_eq!((begun.elapsed().as_secs(), holding("修订版")), (40, world.fetched().len()));
    let outcome = world.scrape(refresh).await;
    assert_eq!((world.fetched(), holding("修订版"), holding("](images/")), ((1..=30).collect(), 30, 30));
    assert_eq!(outcome.articles.len(), 30, "what the cancelled call saved had been in no result");
}

#[tokio::test(start_paused = true)]
async fn a_long_list_and_calls_queued_behind_one_another_end_within_their_time() {
    let world = World::at(Door::Mcp, json!({}));
    world.serve(|url| album(url, "合集", 800));
    let timed = async |call| {
        let (begun, outcome) = (Instant::now(), world.scrape(call).await);
        assert!(begun.elapsed() < seconds(50));
        outcome.standing
    };
    let mut standing = timed(json!({ "url": ALBUM, "since": "2026-03-06" })).await;
    assert!(standing.pending > 0 && standing.wait_seconds == Some(0));
    while let Some(next) = standing.next {
        standing = timed(json!({ "next": next })).await;
    }
    assert_eq!((world.fetched(), world.requests().len()), ((796..=800).collect(), 45));
    let at_once =
        futures_util::future::join_all([1, 11, 21].map(|first| timed(json!({ "urls": links(first..=first + 9) }))))
            .await;
    assert!(at_once.iter().all(|standing| standing.pending > 0 && standing.counts.saved + standing.pending == 10));
}

#[tokio::test(start_paused = true)]
async fn match_keeps_other_items_from_being_fetched() {
    let world = World::new(json!({}));
    world.serve(|url| album(url, "合集", 30));
    let outcome = world.scrape(json!({ "url": ALBUM, "match": "１７，25 无此词" })).await;
    assert_eq!((world.fetched(), outcome.standing.pending), (vec![17, 25], 0));
}

#[tokio::test(start_paused = true)]
async fn a_preview_lists_every_title_once_and_fetches_and_writes_no_article() {
    let world = World::at(Door::Dsh, json!({ "maxResultBytes": 8000 }));
    world.serve(|url| album(url, "合集", 300));
    world.scrape(json!({ "url": link(2) })).await;
    let (mut value, mut listed) = (json!({}), Vec::new());
    while listed.is_empty() || value["pending"] != 0 {
        value = world.show(json!({ "url": ALBUM, "preview": true })).await;
        assert!(value.to_string().len() <= 8000 && value["omitted"].is_null());
        listed.extend(value["listed"].as_array().unwrap().clone());
    }
    assert_eq!(listed[1], json!({ "title": "文章 2", "publishTime": "2024-01-02T08:00:00+08:00", "saved": true }));
    assert_eq!((listed.len(), listed.iter().filter(|item| item["saved"] == true).count()), (300, 1));
    assert_eq!((world.fetched(), world.store.articles().len(), world.store.under("albums/").len()), (vec![2], 1, 0));
}
