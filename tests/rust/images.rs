//! Images that are wrong, slow or dead.

use serde_json::{Value, json};
use tokio::time::Instant;
use url::Url;
use wechat_scrape::failure::Code;
use wechat_scrape::scrape::outcome::Outcome;

use crate::support::pages::*;
use crate::support::world::*;

fn name_of(url: &Url) -> &str {
    url.path().split('/').nth(2).unwrap()
}

fn true_image(url: &Url) -> Answer {
    png(name_of(url)).into()
}

/// Each article has images of its own.
fn serve(world: &World, images: usize, image: impl Fn(&Url) -> Answer + Send + Sync + 'static) {
    world.serve(move |url| match url.path() {
        "/s" => post(mid_of(url), &with_images((1..=images).map(|number| format!("{}-{number}", mid_of(url))))).into(),
        _ => image(url),
    });
}

fn illustrated() -> (World, Value, Value) {
    (World::new(json!({ "saveImages": true })), json!({ "url": link(1) }), json!({ "url": link(1), "refresh": true }))
}

fn image_codes(outcome: &Outcome) -> Vec<Code> {
    outcome
        .articles
        .iter()
        .flat_map(|article| article.file.image_failures.iter().flatten())
        .map(|report| report.failure.code)
        .collect()
}

/// What the pictures in the first article's body show: a stored one's mark, or else its address.
fn shown(world: &World) -> Vec<String> {
    let files = world.store.files();
    let text = files.text("文章 1.md");
    let links = text.lines().filter_map(|line| line.strip_prefix("![](")?.strip_suffix(')'));
    links
        .map(|link| {
            if link.starts_with("images/") {
                files.text(link).rsplit("IHDR").next().unwrap().to_owned()
            } else {
                link.to_owned()
            }
        })
        .collect()
}

#[tokio::test(start_paused = true)]
async fn one_picture_for_many_addresses_is_reported_and_fetched_again() {
    let (world, call, _) = illustrated();
    serve(&world, 5, |_| png("not allowed").into());
    assert_eq!(image_codes(&world.scrape(call.clone()).await), [Code::UnsupportedType; 5]);
    assert_eq!((world.store.under("images/").len(), shown(&world)[0].clone()), (0, image_link("1-1")));
    serve(&world, 5, true_image);
    world.scrape(call).await;
    assert_eq!(shown(&world), ["1-1", "1-2", "1-3", "1-4", "1-5"]);
}

#[tokio::test(start_paused = true)]
async fn a_refresh_mends_a_placeholder_that_was_stored_a_few_addresses_at_a_time() {
    let (world, _, refresh) = illustrated();
    serve(&world, 2, |_| png("not allowed").into());
    world.scrape(json!({ "urls": links(1..=2) })).await;
    serve(&world, 2, true_image);
    world.scrape(refresh).await;
    assert_eq!(shown(&world), ["1-1", "1-2"]);
}

#[tokio::test(start_paused = true)]
async fn a_page_with_an_icon_is_no_image_and_a_drawing_is() {
    let (world, call, _) = illustrated();
    let answers = [
        "<!DOCTYPE html><title>403</title><svg></svg>",
        "<svg></svg><p>Forbidden</p>",
        "<?xml version='1.0'?><!-- c --><svg><g/></svg>\n",
    ];
    serve(&world, 3, move |url| answers[name_of(url)[2..].parse::<usize>().unwrap() - 1].into());
    assert_eq!(image_codes(&world.scrape(call).await), [Code::UnsupportedType; 2]);
    assert!(matches!(&world.store.under("images/")[..], [only] if only.ends_with(".svg")));
}

#[tokio::test(start_paused = true)]
async fn a_damaged_file_is_fetched_again_and_a_retouched_one_stays() {
    let (world, call, refresh) = illustrated();
    serve(&world, 1, true_image);
    world.scrape(call.clone()).await;
    let path = world.store.under("images/").remove(0);
    for (bytes, call, expected) in
        [(Vec::new(), &call, "1-1"), (png("1"), &refresh, "1-1"), (png("retouched"), &refresh, "retouched")]
    {
        world.store.files().put(&path, bytes);
        world.scrape(call.clone()).await;
        assert_eq!(shown(&world), [expected]);
    }
}

#[tokio::test(start_paused = true)]
async fn a_refresh_does_not_fetch_sound_images_again() {
    let (world, call, refresh) = illustrated();
    serve(&world, 3, true_image);
    world.scrape(call).await;
    world.scrape(refresh).await;
    assert_eq!((world.image_requests(), shown(&world).len()), (3, 3));
}

#[tokio::test(start_paused = true)]
async fn a_host_that_never_answers_holds_up_no_file_and_is_soon_left_alone() {
    let (world, call, refresh) =
        (illustrated().0, json!({ "urls": links(1..=3) }), json!({ "url": link(1), "refresh": true }));
    serve(&world, 30, |_| Answer::Silence);
    let begun = Instant::now();
    let meanwhile = async {
        tokio::time::sleep(seconds(7)).await;
        world.store.articles().len()
    };
    let (outcome, files_meanwhile) = tokio::join!(world.scrape(call.clone()), meanwhile);
    assert_eq!((files_meanwhile, begun.elapsed().as_secs(), image_codes(&outcome).len()), (3, 20, 90));
    world.scrape(call.clone()).await;
    serve(&world, 30, true_image);
    assert_eq!((image_codes(&world.scrape(call).await).len(), world.image_requests()), (90, 0));
    assert_eq!(image_codes(&world.scrape(refresh).await), []);
}

#[tokio::test(start_paused = true)]
async fn a_comment_survives_the_completing_of_images() {
    let (world, call, _) = illustrated();
    serve(&world, 1, |_| Answer::Status(404));
    world.scrape(call.clone()).await;
    let commented = world.store.files().text("文章 1.md").replacen("---\n", "---\n# don't delete\n", 1);
    world.store.files().put("文章 1.md", commented);
    serve(&world, 1, true_image);
    world.scrape(call).await;
    assert!(shown(&world) == ["1-1"] && world.store.files().text("文章 1.md").contains("# don't delete"));
}

#[tokio::test(start_paused = true)]
async fn images_that_the_time_did_not_suffice_for_are_pending_and_the_next_calls_complete_them() {
    let world = World::new(json!({ "saveImages": true, "maxCallMs": 20_000 }));
    serve(&world, 18, |url| Answer::After(seconds(10), true_image(url).into()));
    let mut missing = Vec::new();
    for _ in 0..3 {
        let (begun, outcome) = (Instant::now(), world.scrape(json!({ "url": link(1) })).await);
        assert!(begun.elapsed() < seconds(20));
        missing.push((outcome.articles[0].file.images_missing, outcome.standing.pending));
    }
    assert_eq!((missing, world.fetched()), (vec![(Some(12), 1), (Some(6), 1), (None, 0)], vec![1]));
}
