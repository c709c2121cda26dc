//! Lays a result out for a model, once: failures and paths first, then what else fits. The text is made from the value
//! that this gives, so the two agree.

use super::outcome::{
    Details, ListReport, ListedArticle, MoreFiles, Outcome, SavedArticle, Search, ShownArticle, Status,
};
use crate::budget::{self, Room, UNTRUSTED};

/// A shorter excerpt tells nothing that the file's name has not.
const MIN_EXCERPT_BYTES: usize = 150;
/// What is still to come is only a hint, unless it was asked for.
const MAX_UPCOMING_BYTES: usize = 2000;

pub fn for_model(whole: Outcome, folder: String, max_bytes: usize, is_brief: bool) -> Outcome<ShownArticle> {
    let Outcome { articles, lists, listed, search, failures, mut standing } = whole;
    let (is_preview, listed) = (listed.iter().flatten().any(|item| item.saved.is_some()), listed.unwrap_or_default());
    let results = search.as_ref().map(|search| search.results.clone()).unwrap_or_default();
    let entries =
        articles.len() + failures.len() + lists.len() + results.len() + if is_preview { listed.len() } else { 0 };
    (standing.caution, standing.omitted) = (Some(UNTRUSTED), Some(entries));
    let search = search.map(|search| Search { results: Vec::new(), ..search });
    let mut shown = Outcome {
        articles: Vec::new(),
        lists: Vec::new(),
        listed: Some(Vec::new()),
        search,
        failures: Vec::new(),
        standing,
    };
    let mut room = Room::beside(&shown, max_bytes);

    let mut listed = listed.iter().map(ListedArticle::for_model);
    let mut shown_listed = if is_preview { room.fill(&mut listed) } else { Vec::new() };
    let share_beside_articles = |room: &Room| if articles.is_empty() { room.0 } else { room.0 / 2 };
    shown.failures = room.lend(share_beside_articles(&room), |room| room.fill(failures));
    shown.lists = room.lend(share_beside_articles(&room), |room| {
        room.fill(lists.iter().map(|list| ListReport { links: Vec::new(), ..list.clone() }))
    });
    let share_of_results = share_beside_articles(&room);
    let (articles, more_files) = with_room_for_path(articles, folder, &mut room);
    let shown_results = room.lend(share_of_results, |room| room.fill(results));
    shown.articles = articles.iter().map(bare).collect();

    if !is_brief {
        // A list's earlier articles are only named, unless they are searched.
        let is_featured = |article: &SavedArticle| {
            !article.details.excerpt.is_empty() && (!article.is_old_news || article.details.relevance.is_some())
        };
        let (featured, others): (Vec<_>, Vec<_>) =
            articles.iter().zip(&mut shown.articles).partition(|(article, _)| is_featured(article));
        let upcoming_bytes = MAX_UPCOMING_BYTES.min(room.0 / 10);
        shown_listed.extend(room.lend(upcoming_bytes, |room| room.fill(listed.filter(|_| !is_preview))));
        let mut featured = add_details(featured, &mut room);
        add_excerpts(&mut featured, &mut room);
        add_details(others, &mut room);
        shown
            .lists
            .iter_mut()
            .zip(lists)
            .filter(|_| !is_preview)
            .for_each(|(shown, list)| shown.links = room.fill(list.links));
    }
    let kept = shown.articles.len()
        + more_files.as_ref().map_or(0, |more| more.names.len())
        + shown.failures.len()
        + shown.lists.len()
        + shown_results.len()
        + if is_preview { shown_listed.len() } else { 0 };
    shown.standing.more_files = more_files;
    shown.standing.omitted = Some(entries - kept).filter(|&count| count > 0);
    shown.listed = Some(shown_listed).filter(|listed| !listed.is_empty());
    shown.search.iter_mut().for_each(|search| search.results = shown_results.clone());
    shown
}

fn bare(article: &SavedArticle) -> ShownArticle {
    let mut file = article.file.clone();
    file.image_failures.iter_mut().chain(&mut file.media_failures).for_each(|failures| failures.truncate(1));
    ShownArticle { details: None, file }
}

/// The articles whose paths fit, in their order. If not all do, those that this call wrote, or that match `focus`, go first,
/// and some of the written ones are only named, so that all of them can be.
fn with_room_for_path(
    articles: Vec<SavedArticle>,
    folder: String,
    room: &mut Room,
) -> (Vec<SavedArticle>, Option<MoreFiles>) {
    let is_match = |article: &SavedArticle| article.details.relevance > Some(0.0);
    let name = |article: &SavedArticle| {
        let name =
            article.file.file.strip_prefix(&folder).unwrap_or(&article.file.file).trim_start_matches(['/', '\\']);
        (article.file.status != Status::Existing).then(|| name.to_owned())
    };
    let name_bytes = |article: &SavedArticle| name(article).map_or(0, |name| budget::size(&name));
    let mut for_names = articles.iter().map(name_bytes).sum::<usize>() + budget::size(&folder) + 40;
    // Paths that nobody asked about must not crowd out the matches.
    let share = if articles.iter().any(is_match) { room.0 / 2 } else { room.0 };
    let mut ranked: Vec<_> = articles.into_iter().enumerate().collect();
    ranked.sort_by_key(|(_, article)| (!is_match(article), article.file.status == Status::Existing));
    let names = room.lend(share, |room| {
        let fits = |(rank, (_, article)): (usize, &(usize, SavedArticle))| {
            let cost = budget::size(&bare(article));
            for_names -= name_bytes(article);
            (rank == 0 || is_match(article) || article.file.status == Status::Existing || room.0 >= cost + for_names)
                && room.take(cost)
        };
        let count = ranked.iter().enumerate().map(fits).take_while(|&fits| fits).count();
        let rest: Vec<String> = ranked.split_off(count).iter().filter_map(|(_, article)| name(article)).collect();
        if !rest.is_empty() && room.take(budget::size(&folder) + 40) { room.fill(rest) } else { Vec::new() }
    });
    ranked.sort_by_key(|(place, _)| *place);
    (
        ranked.into_iter().map(|(_, article)| article).collect(),
        (!names.is_empty()).then_some(MoreFiles { folder, names }),
    )
}

/// Gives the facts, with no excerpt yet, to as many as there is room for, and returns those.
fn add_details<'a>(
    articles: Vec<(&'a SavedArticle, &'a mut ShownArticle)>,
    room: &mut Room,
) -> Vec<(&'a Details, &'a mut Details)> {
    // Facts with no room left for an excerpt would be of little use.
    let mut reserved = 0;
    let detailed = articles.into_iter().map_while(|(article, shown)| {
        let facts = Details { excerpt: String::new(), clipped: true, images: Vec::new(), ..article.details.clone() };
        let full = ShownArticle { details: Some(facts), file: article.file.clone() };
        let wish = if article.details.relevance.is_some() {
            budget::size(&article.details.excerpt)
        } else {
            2 * MIN_EXCERPT_BYTES
        };
        let cost = budget::size(&full) - budget::size(shown);
        (room.0 > cost + reserved && room.take(cost)).then(|| {
            reserved += wish.min(article.details.excerpt.len());
            *shown = full;
            (&article.details, shown.details.as_mut())
        })
    });
    detailed.filter_map(|(whole, shown)| Some((whole, shown?))).collect()
}

/// Matches are served best first, and other excerpts share alike. Images take at most a fifth of what an excerpt could use.
fn add_excerpts(articles: &mut [(&Details, &mut Details)], room: &mut Room) {
    let needs: Vec<usize> =
        articles.iter().map(|(whole, _)| budget::size(&whole.excerpt) + budget::size(&whole.images)).collect();
    for ((whole, shown), share) in articles.iter_mut().zip(budget::share(&needs, room.0)) {
        room.lend(if whole.relevance.is_some() { room.0 } else { share }, |room| {
            let for_images = (room.0 / 5).max(room.0.saturating_sub(budget::size(&whole.excerpt)));
            shown.images = room.lend(for_images, |room| room.fill(whole.images.iter().cloned()));
            let excerpt = room.clip(&whole.excerpt);
            if excerpt.len() >= MIN_EXCERPT_BYTES.min(whole.excerpt.len()) {
                (shown.excerpt, shown.clipped) = (excerpt.to_owned(), whole.clipped || excerpt != whole.excerpt);
            }
        });
    }
}
