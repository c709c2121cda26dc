//! Gives each saved article its images, audio and video and its entry in the result, and sees that the entries are true when the call ends.

use futures_util::{StreamExt, stream};
use tokio::sync::mpsc::Receiver;

use super::errand::{Errand, Subject};
use super::illustrator::Illustrator;
use super::ledger::Mark;
use super::outcome::{SavedArticle, Status};
use super::recorder::{self, Recorder};
use super::report;
use super::saver::OnDisk;
use crate::failure::{Code, Failure};
use crate::fetch::{Fetcher, Session};

const CHECKS_AT_ONCE: usize = 16;

struct Finished {
    subject: Subject,
    path: String,
    article: SavedArticle,
    is_pending: bool,
}

pub async fn run(
    errand: &Errand<'_>,
    fetcher: &Fetcher,
    session: &Session<'_>,
    mut queue: Receiver<OnDisk>,
) -> Vec<SavedArticle> {
    let (mut illustrator, mut finished) = (Illustrator::new(errand, fetcher), Vec::new());
    let mut with_media = Vec::new();
    while let Some(mut saved) = queue.recv().await {
        errand.account().outdated += usize::from(saved.status == Status::Existing && errand.would_differ(&saved.file));
        let lack = illustrator.complete(&mut saved).await;
        let (is_pending, article) = (lack.pending > 0, report::article(errand, &saved, lack));
        if recorder::has_work(errand, &saved.file) {
            with_media.push((finished.len(), saved.file.clone(), saved.clips));
        }
        finished.push(Finished { subject: saved.subject, path: saved.file.path, article, is_pending });
    }
    illustrator.close().await;
    // Last of all, since one video may take longer than all the articles.
    for (at, file, clips) in with_media {
        let lack = Recorder { errand, fetcher, session }.complete(&file, clips).await;
        let Finished { article, is_pending, .. } = &mut finished[at];
        *is_pending |= lack.pending > 0;
        article.file.media_missing = Some(lack.failures.len() + lack.pending).filter(|&count| count > 0);
        article.file.media_failures = Some(lack.failures).filter(|failures| !failures.is_empty());
    }
    let checked = stream::iter(finished).map(|finished| still_there(errand, finished)).buffered(CHECKS_AT_ONCE);
    checked.collect::<Vec<_>>().await.into_iter().flatten().collect()
}

/// A long call gives the user time to move files, or to remove the folder.
async fn still_there(
    errand: &Errand<'_>,
    Finished { subject, path, mut article, is_pending }: Finished,
) -> Option<SavedArticle> {
    let archive = errand.archive;
    if archive.store.stat(&path).await.is_ok_and(|stat| stat.is_none()) {
        let keys = [article.details.id.clone().unwrap_or_else(|| subject.key.clone())];
        let Ok(Some(moved)) = archive.find(&keys, errand.arguments.format).await else {
            let message = "Its file was removed while the call ran. Call again to fetch it anew.";
            errand.fail(
                &Subject { title: Some(article.details.title), ..subject },
                Failure::new(Code::WriteFailed, message),
            );
            return None;
        };
        article.file.file = archive.store.display(&moved.path);
    }
    let mut account = errand.account();
    if is_pending {
        account.pending += 1
    } else {
        account.delivered.push((subject.key, Mark::Saved))
    }
    Some(article)
}
