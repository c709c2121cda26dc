//! What a call does when it is refused, or when everything fails.

use serde_json::json;
use tokio::time::Instant;
use wechat_scrape::failure::Code;
use wechat_scrape::options::Door;
use wechat_scrape::webtools::Tool;

use crate::support::pages::*;
use crate::support::world::*;

#[tokio::test(start_paused = true)]
async fn a_run_of_like_failures_stops_the_call_and_leaves_the_rest_pending() {
    for (answer, code) in [
        (Answer::Status(403), Code::HttpError),
        (Answer::Status(407), Code::HttpError),
        (Answer::Status(503), Code::HttpError),
        (notice("系统出错").into(), Code::SystemError),
        (LOGIN_PAGE.into(), Code::Unrecognised),
        (Answer::Unreachable, Code::Network),
        (Answer::Silence, Code::Timeout),
    ] {
        let world = World::new(json!({ "maxArticles": 200 }));
        world.serve(move |_| answer.clone());
        let outcome = world.scrape(json!({ "urls": links(1..=200) })).await;
        assert_eq!((codes(&outcome), outcome.standing.pending), (vec![code; 5], 195));
        assert!(world.requests().len() <= 15 && outcome.standing.advice.unwrap().contains(&code.to_string()));
    }
}

#[tokio::test(start_paused = true)]
async fn failures_behind_a_login_page_are_not_held_against_the_links() {
    for calls_behind_it in [1, 2, 9] {
        let (world, call) = (World::new(json!({})), json!({ "urls": links(1..=24) }));
        world.serve(|_| LOGIN_PAGE);
        for _ in 0..calls_behind_it {
            world.scrape(call.clone()).await;
        }
        world.serve(|url| album(url, "", 0));
        let mut pending = Vec::new();
        for _ in 0..3 {
            let outcome = world.scrape(call.clone()).await;
            assert_eq!(codes(&outcome), []);
            pending.push(outcome.standing.pending);
        }
        assert_eq!((pending, world.store.articles().len()), (vec![14, 4, 0], 24));
    }
}

#[tokio::test(start_paused = true)]
async fn links_that_always_fail_neither_block_the_others_nor_keep_the_job_going() {
    let world = World::new(json!({}));
    world.serve(|url| if (1..=12).contains(&mid_of(url)) { Answer::Status(500) } else { album(url, "合集", 20) });
    let mut calls = 1;
    while world.scrape(json!({ "url": ALBUM })).await.standing.pending > 0 {
        calls += 1;
        assert!(calls < 10);
    }
    assert_eq!(world.store.articles().len(), 8);
}

#[tokio::test(start_paused = true)]
async fn identical_calls_at_once_ask_for_each_page_once() {
    for refresh in [false, true] {
        let world = World::new(json!({}));
        world.serve(|url| Answer::After(seconds(1), album(url, "合集", 10).into()));
        let outcomes =
            futures_util::future::join_all((0..4).map(|_| world.scrape(json!({ "url": ALBUM, "refresh": refresh }))))
                .await;
        assert_eq!((world.requests().len(), world.store.articles().len()), (11, 10));
        assert!(outcomes.iter().all(|outcome| outcome.articles.len() == 10 && outcome.failures.is_empty()));
        assert_eq!(world.store.under("albums/").len(), 1);
    }
}

#[tokio::test(start_paused = true)]
async fn a_call_takes_over_a_request_whose_caller_was_cancelled() {
    let world = World::new(json!({}));
    world.serve(|_| Answer::After(seconds(5), Box::new(post(1, PROSE).into())));
    let ((), outcome) = tokio::join!(
        world.scrape_cancelled_after(seconds(1), json!({ "url": link(1) })),
        world.scrape(json!({ "url": link(1) }))
    );
    assert_eq!(outcome.articles.len(), 1);
}

/// How long the next article then has to wait.
async fn wait_after(world: &World) -> u64 {
    world.serve(|_| post(9, PROSE));
    let begun = Instant::now();
    world.scrape(json!({ "url": link(9) })).await;
    begun.elapsed().as_secs()
}

#[tokio::test(start_paused = true)]
async fn a_refusal_through_any_web_tool_cools_wechats_gate() {
    for tool in [Tool::ReadUrl, Tool::Links, Tool::Table, Tool::Meta, Tool::Feed] {
        for (answer, code) in [
            (Answer::Status(429), Code::RateLimited),
            (notice("环境异常").into(), Code::Blocked),
            (VERIFICATION, Code::Blocked),
        ] {
            let world = World::new(json!({}));
            world.serve(move |_| answer.clone());
            assert_eq!(world.web(tool, json!({ "url": link(1) })).await.unwrap_err().code, code);
            assert_eq!(wait_after(&world).await, 60);
        }
    }
}

#[tokio::test(start_paused = true)]
async fn another_site_cannot_refuse_or_withdraw_in_wechats_name() {
    let answers = [notice("操作频繁"), notice("该内容已被发布者删除"), r#"{"ret": -6}"#.to_owned()].map(Answer::from);
    for answer in answers.into_iter().chain([VERIFICATION, Answer::Status(429)]) {
        let world = World::new(json!({}));
        world.serve(move |_| answer.clone());
        let failed = codes(&world.scrape(json!({ "url": "https://example.com/" })).await);
        assert!(matches!(failed[..], [Code::Unrecognised | Code::HttpError | Code::RateLimited]), "{failed:?}");
        assert_eq!(wait_after(&world).await, 0);
    }
}

#[tokio::test(start_paused = true)]
async fn a_cool_down_that_outlasts_the_call_is_told_and_not_waited_for() {
    let (world, begun) = (World::at(Door::Mcp, json!({})), Instant::now());
    world.serve(|url| if mid_of(url) == 3 { VERIFICATION } else { album(url, "合集", 6) });
    let first = world.scrape(json!({ "url": ALBUM })).await;
    assert_eq!(
        (first.articles.len(), codes(&first), first.standing.pending, first.standing.wait_seconds),
        (2, vec![Code::Blocked], 3, Some(60))
    );
    assert!(begun.elapsed() < seconds(10));

    world.serve(|url| album(url, "合集", 6));
    let during = world.scrape(json!({ "url": link(7) })).await.standing;
    assert!(during.pending == 1 && during.wait_seconds == Some(60) && during.advice.unwrap().contains("cool-down"));
    assert!(world.web(Tool::ReadUrl, json!({ "url": link(7) })).await.unwrap_err().message.contains("61 s"));
    assert_eq!(world.requests(), []);

    tokio::time::sleep(seconds(60)).await;
    let last = world.scrape(json!({ "next": first.standing.next })).await;
    assert_eq!((world.fetched(), last.standing.pending), (vec![4, 5, 6, 3], 0));
}
