//! Converts saved articles again from their kept sources, and moves them into the folder's layout.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use futures_util::{StreamExt, stream};
use serde::Serialize;
use tokio_util::sync::CancellationToken;

use super::memory::{Memory, Witness};
use super::{links, moves, paths};
use crate::archive::fields::FileKind;
use crate::archive::layout::{Layout, Wishes};
use crate::archive::name::split;
use crate::archive::pictures::{self, Pictures};
use crate::archive::record::Record;
use crate::archive::store::{Condition, Store};
use crate::archive::{SavedFile, State, scan, sources};
use crate::document::markdown::rewrite_images;
use crate::failure::{Code, Failure, Result};
use crate::options;
use crate::text::abridge;
use crate::wechat::article::Recipe;
use crate::wechat::promo::Removal;

/// Enough for the waits on the disk to overlap.
const AT_ONCE: usize = 32;
const SHOWN_LINES: usize = 20;

options! {
    pub struct Arguments {
        /// Only these saved files
        files: Vec<String>;
        /// Only show what would change, and what the filter takes out
        preview: bool;
    }
}

#[derive(Debug, Default, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct Rebuilt {
    /// How many articles were looked at.
    pub total: usize,
    /// Those of which there is something to tell.
    pub articles: Vec<RebuiltArticle>,
    pub failures: Vec<FileFailure>,
    pub advice: Option<String>,
}

#[derive(Debug, Default, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct RebuiltArticle {
    pub title: String,
    pub file: String,
    pub moved_from: Option<String>,
    /// What the file holds has changed.
    pub updated: bool,
    /// Why it was not converted again.
    pub kept: Option<Kept>,
    /// It is not where the layout would put it, and stays: the user has placed it, or has made it depend on its place.
    pub left_in_place: Option<bool>,
    /// With `preview`: what the filter takes out.
    pub removed: Option<Vec<Removal>>,
    /// With `preview`: the first of the lines that the body would gain.
    pub gains: Option<Vec<String>>,
    /// With `preview`: the first of the lines that it would lose.
    pub losses: Option<Vec<String>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Kept {
    Edited,
    Protected,
    NoSource,
}

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct FileFailure {
    pub file: String,
    #[serde(flatten)]
    pub failure: Failure,
}

struct Task {
    path: String,
    /// Its own path if it stays.
    target: String,
    is_left_in_place: bool,
}

#[derive(Default)]
struct Plan {
    tasks: Vec<Task>,
    /// The paths of the contents pages.
    pages: Vec<String>,
    witnesses: Vec<Witness>,
    /// Those of the tasks.
    accounts: HashSet<String>,
}

struct Rebuilder<'a> {
    store: &'a dyn Store,
    state: &'a State,
    layout: Layout,
    recipe: &'a Recipe,
    pictures: Pictures,
    memory: Memory,
    is_preview: bool,
}

pub async fn rebuild(
    store: Arc<dyn Store>,
    arguments: &Arguments,
    recipe: &Recipe,
    wishes: &Wishes,
    cancel: &CancellationToken,
) -> Result<Rebuilt> {
    let (state, store, is_preview) = (State(Arc::clone(&store)), &*store, arguments.preview);
    let mut named = HashSet::new();
    for file in &arguments.files {
        named.insert(paths::saved_file(store, file).await?.path);
    }
    let mut all: Vec<String> = scan::all_files(store).await?.into_iter().map(|(path, _)| path).collect();
    // Without its ending, a name comes before its numbered twins, and so keeps its place among them.
    all.sort_unstable_by(|a, b| a.trim_end_matches(".md").cmp(b.trim_end_matches(".md")));
    let (layout, pictures) = tokio::join!(Layout::load(&state, wishes), Pictures::open(state.clone()));
    let mut rebuilder =
        Rebuilder { store, state: &state, layout, recipe, pictures, memory: Memory::default(), is_preview };
    let mut result = Rebuilt::default();
    let Plan { tasks, pages, mut witnesses, accounts } =
        rebuilder.plan(all, &named, cancel, &mut result.failures).await;
    witnesses.retain(|witness| recipe.filters() && accounts.contains(&witness.account));
    rebuilder.memory = Memory::gather(&state, witnesses, cancel).await;
    if tasks.is_empty() || cancel.is_cancelled() {
        let advice =
            format!("There is no saved article in {}. Set outputDir to the folder that has them.", store.display(""));
        return Ok(Rebuilt { advice: Some(advice), ..result });
    }
    let _alone = if is_preview { None } else { store.exclude_others().await };
    if !is_preview {
        moves::settle(&state, &pages).await?;
        rebuilder.layout.store(&state).await?;
        rebuilder.memory.store(&state).await;
        let moving = tasks.iter().filter(|task| task.target != task.path);
        moves::announce(&state, &moving.map(|task| (task.path.clone(), task.target.clone())).collect()).await?;
    }
    result.total = tasks.len();
    let rebuilder = &rebuilder;
    let run = |task: Task| async move { (rebuilder.run(&task).await, task.path) };
    // A write that has begun is seen to its end.
    let begun = stream::iter(tasks).take_until(cancel.cancelled()).map(run).buffered(AT_ONCE);
    for (article, path) in begun.collect::<Vec<_>>().await {
        match article {
            Ok(article) => result.articles.extend(article.filter(RebuiltArticle::is_news)),
            Err(failure) => result.failures.push(FileFailure { file: store.display(&path), failure }),
        }
    }
    if !is_preview {
        moves::settle(&state, &pages).await?;
    }
    Ok(Rebuilt { advice: advice(&result.articles), ..result })
}

fn advice(articles: &[RebuiltArticle]) -> Option<String> {
    let kept = |why| articles.iter().filter(|article| article.kept == Some(why)).count();
    let sentences = [
        (
            kept(Kept::NoSource),
            "{} file(s) with no kept source cannot be converted again: refresh fetches the source, and update --refresh does so for the whole folder.",
        ),
        (kept(Kept::Edited), "{} file(s) that you have edited stay as you wrote them."),
        (kept(Kept::Protected), "{} file(s) that are read-only, links, or of a later release are left alone."),
        (
            articles.iter().filter(|article| article.left_in_place.is_some()).count(),
            "{} file(s) that you have moved, renamed or linked to files of your own stay where they are; name one to move it.",
        ),
    ];
    let sentences = sentences
        .iter()
        .filter(|(count, _)| *count > 0)
        .map(|(count, sentence)| sentence.replace("{}", &count.to_string()));
    crate::text::non_empty(sentences.collect::<Vec<_>>().join(" "))
}

impl RebuiltArticle {
    fn is_news(&self) -> bool {
        let is_noted = self.kept.is_some() || self.left_in_place.is_some() || self.removed.is_some();
        self.updated || self.moved_from.is_some() || is_noted
    }
}

impl Rebuilder<'_> {
    async fn plan(
        &self,
        all: Vec<String>,
        named: &HashSet<String>,
        cancel: &CancellationToken,
        failures: &mut Vec<FileFailure>,
    ) -> Plan {
        let (mut planner, mut plan) = (moves::Planner::new(&self.layout, &all), Plan::default());
        let read = |path: String| async move { (scan::read(self.store, &path).await, path) };
        let mut files = stream::iter(all).map(read).buffered(AT_ONCE);
        while let Some((file, path)) = files.next().await.filter(|_| !cancel.is_cancelled()) {
            let file = file.map_err(|failure| failures.push(FileFailure { file: self.store.display(&path), failure }));
            let Ok(Some(file)) = file else { continue };
            let (fields, is_named) = (&file.record.fields, named.contains(&path));
            plan.witnesses.extend(Witness::of(fields));
            plan.pages.extend((fields.kind == FileKind::Album).then(|| path.clone()));
            if !fields.is_of_article() || !(is_named || named.is_empty()) {
                continue;
            }
            let is_astray = self.layout.has_changed() && !file.is_protected && !self.layout.place(fields).has(&path);
            let moves = is_astray && (is_named || (self.layout.has_left_behind(&file) && self.is_movable(&file).await));
            let target = if moves { planner.target(&file) } else { path.clone() };
            plan.accounts.extend(fields.account.clone());
            plan.tasks.push(Task { path, target, is_left_in_place: is_astray && !moves });
        }
        plan
    }

    /// Whether all its links would still hold.
    async fn is_movable(&self, file: &SavedFile) -> bool {
        let stays_in_folder = self.layout.place(&file.record.fields).folder == split(&file.path).0;
        let can_be_relinked = async {
            let text = moves::raw_text(self.store, file).await.ok().flatten();
            text.is_some() || file.record.stored_images().is_empty()
        };
        file.is_replaceable
            || stays_in_folder
            || (!links::has_own_relative_link(&file.record.body) && can_be_relinked.await)
    }

    /// None if the file has gone meanwhile.
    async fn run(&self, Task { path, target, is_left_in_place }: &Task) -> Result<Option<RebuiltArticle>> {
        let Some(file) = scan::read(self.store, path).await? else { return Ok(None) };
        let mut report = RebuiltArticle {
            title: file.record.fields.title.clone(),
            file: self.store.display(target),
            moved_from: (target != path).then(|| self.store.display(path)),
            left_in_place: is_left_in_place.then_some(true),
            ..RebuiltArticle::default()
        };
        let text = if file.is_protected {
            report.kept = Some(Kept::Protected);
            None
        } else if file.is_replaceable {
            let record = self.renewed(&file.record, target, &mut report).await?;
            report.updated = record != file.record;
            if report.updated && !self.is_preview { Some(self.state.prepare(&record).await?) } else { None }
        } else {
            report.kept = Some(if file.record.fields.id.is_some() { Kept::Edited } else { Kept::NoSource });
            let old = moves::raw_text(self.store, &file).await?.unwrap_or_default();
            Some(links::with_images_aimed(&old, target).into_owned()).filter(|new| *new != old)
        };
        let is_done = match (self.store.disk().filter(|_| target != path), text) {
            _ if self.is_preview => true,
            (Some(disk), text) => disk.relocate(path, file.version, target, text).await?,
            (None, Some(text)) => self.store.write(path, text, Condition::Unchanged(file.version)).await?.is_some(),
            (None, None) => true,
        };
        let message =
            "It changed meanwhile, or its new name is taken by something that is no article. Run rebuild again.";
        if is_done { Ok(Some(report)) } else { Err(Failure::new(Code::WriteFailed, message)) }
    }

    async fn renewed(&self, old: &Record, path: &str, report: &mut RebuiltArticle) -> Result<Record> {
        let mut record = old.clone();
        let source = match sources::file_name(&old.fields) {
            Some(name) => self.store.read(&State::path(&name)).await?,
            None => None,
        };
        // Without its list, nothing tells which stored image stands for which address.
        let has_lost_list = old.is_list_apart && old.images.is_empty();
        if let Some(source) = source {
            let (recipe, habits, format) = (self.recipe.clone(), self.memory.habits(&old.fields), old.fields.format);
            let article =
                crate::off_thread(move || recipe.apply(sources::unpack(&source.bytes)?, &habits, format)).await?;
            record.set_body(&article, self.recipe);
            record.localise(&self.stored_images(old, &article.images).await);
            report.removed = Some(article.removed).filter(|removed| self.is_preview && !removed.is_empty());
        } else {
            report.kept = Some(Kept::NoSource);
            if has_lost_list {
                record.body = links::with_images_aimed(&old.body, path).into_owned();
            }
        }
        if !(has_lost_list && record.images.is_empty()) {
            record.show_image_list(self.layout.image_list);
        }
        links::aim_images(&mut record, path);
        if self.is_preview {
            (report.gains, report.losses) = (lines_only_in(&record, old), lines_only_in(old, &record));
        }
        Ok(record)
    }

    /// An image that comes back may have been stored before the filter took it out.
    async fn stored_images(&self, old: &Record, urls: &[String]) -> HashMap<String, String> {
        let mut files = old.stored_images();
        let listed: HashSet<&String> = old.images.iter().map(|image| &image.url).collect();
        for url in urls.iter().filter(|url| !listed.contains(url)) {
            files.extend(self.pictures.stored_name(url, None).await.map(|name| (url.clone(), pictures::path(&name))));
        }
        files
    }
}

/// An image counts by its own address, wherever it is stored.
fn lines_only_in(one: &Record, other: &Record) -> Option<Vec<String>> {
    let remote = |record: &Record| {
        let urls: HashMap<String, &String> =
            record.images.iter().map(|image| (image.destination(), &image.url)).collect();
        rewrite_images(&record.body, |alt, destination| Some(format!("![{alt}]({})", urls.get(destination)?)))
    };
    let (one, other) = (remote(one), remote(other));
    let others: HashSet<&str> = other.lines().chain([""]).collect();
    let lines = one.lines().filter(|line| !others.contains(line)).take(SHOWN_LINES).map(|line| abridge(line, 200));
    Some(lines.collect::<Vec<_>>()).filter(|lines| !lines.is_empty())
}
