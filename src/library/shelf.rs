//! Shows a search the text of every file. There is no index of words, so none can be stale.

use std::collections::HashMap;
use std::fs::File;
use std::io::Read;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use futures_util::{StreamExt, stream};
use tokio_util::sync::CancellationToken;

use crate::archive::disk::Disk;
use crate::archive::record::{Glance, text_of, without_image_list};
use crate::archive::scan;
use crate::archive::store::{MAX_FILE_BYTES, Store};
use crate::failure::Result;
use crate::lock;

/// Some 25,000 articles. Those beyond are read anew each time.
const KEPT_BYTES: usize = 256 << 20;
const KEPT_FOR: Duration = Duration::from_secs(600);
const READS_AT_ONCE: usize = 32;
const MAX_THREADS: usize = 8;

/// The version and the text of each file, by its path as the user sees it.
type Texts = HashMap<String, (String, Arc<str>)>;

/// A host's file system is slow to read through, so the texts of the folder that was last searched there are kept a while.
#[derive(Default)]
pub struct Shelf(Arc<Mutex<Arc<Texts>>>);

pub struct Survey<T> {
    pub found: Vec<T>,
    /// The paths of the files that could not be read.
    pub unreadable: Vec<String>,
}

impl Shelf {
    /// What `examine` makes of each file's path and text, in no order.
    pub async fn survey<T: Send + 'static>(
        &self,
        store: &dyn Store,
        cancel: &CancellationToken,
        examine: impl Fn(&str, &str) -> Option<T> + Clone + Send + Sync + 'static,
    ) -> Result<Survey<T>> {
        let files = scan::all_files(store).await?;
        if let Some(disk) = store.disk().cloned() {
            let cancel = cancel.clone();
            return crate::off_thread(move || Ok(on_disk(&disk, &files, &cancel, &examine))).await;
        }
        let (earlier, mut kept, mut room) = (Arc::clone(&lock(&self.0)), Texts::new(), KEPT_BYTES);
        let earlier = &earlier;
        let read = |(path, version): (String, String)| async move {
            let known = earlier.get(&store.display(&path)).filter(|(its, _)| *its == version && !version.is_empty());
            let text = match known {
                Some((_, text)) => Ok(Arc::clone(text)),
                None => {
                    store.read(&path).await.map(|file| searchable(&file.map(|file| file.bytes).unwrap_or_default()))
                }
            };
            (path, version, text)
        };
        let texts = stream::iter(files).map(read).buffer_unordered(READS_AT_ONCE).take_until(cancel.cancelled());
        let (mut batches, mut survey) =
            (std::pin::pin!(texts.chunks(256)), Survey { found: Vec::new(), unreadable: Vec::new() });
        while let Some(batch) = batches.next().await {
            let mut readable = Vec::new();
            for (path, version, text) in batch {
                let Ok(text) = text.inspect_err(|_| survey.unreadable.push(path.clone())) else { continue };
                if let Some(left) = room.checked_sub(text.len()) {
                    room = left;
                    kept.insert(store.display(&path), (version, Arc::clone(&text)));
                }
                readable.push((path, text));
            }
            let examine = examine.clone();
            let work = move || Ok(readable.iter().filter_map(|(path, text)| examine(path, text)).collect::<Vec<_>>());
            survey.found.extend(crate::off_thread(work).await?);
        }
        self.keep(Arc::new(kept));
        Ok(survey)
    }

    fn keep(&self, texts: Arc<Texts>) {
        let (shelf, these) = (Arc::downgrade(&self.0), Arc::downgrade(&texts));
        *lock(&self.0) = texts;
        tokio::spawn(async move {
            tokio::time::sleep(KEPT_FOR).await;
            // A later search has dropped them for its own.
            if let Some(shelf) = shelf.upgrade().filter(|_| these.strong_count() > 0) {
                *lock(&shelf) = Arc::default();
            }
        });
    }

    pub fn clear(&self) {
        *lock(&self.0) = Arc::default();
    }
}

fn searchable(bytes: &[u8]) -> Arc<str> {
    let text = text_of(bytes);
    Glance::at(&text).map_or("", |_| without_image_list(&text)).into()
}

fn on_disk<T: Send>(
    disk: &Disk,
    files: &[(String, String)],
    cancel: &CancellationToken,
    examine: &(impl Fn(&str, &str) -> Option<T> + Sync),
) -> Survey<T> {
    let (next, survey) = (AtomicUsize::new(0), Mutex::new(Survey { found: Vec::new(), unreadable: Vec::new() }));
    let work = || {
        let mut bytes = Vec::with_capacity(1 << 18);
        while let Some((path, _)) = files.get(next.fetch_add(1, Ordering::Relaxed)).filter(|_| !cancel.is_cancelled()) {
            bytes.clear();
            match File::open(disk.locate(path)).and_then(|file| file.take(MAX_FILE_BYTES).read_to_end(&mut bytes)) {
                Ok(_) if let Some(found) = examine(path, &text_of(&bytes)) => lock(&survey).found.push(found),
                Err(error) if error.kind() != std::io::ErrorKind::NotFound => {
                    lock(&survey).unreadable.push(path.clone())
                }
                _ => {}
            }
        }
    };
    let threads = std::thread::available_parallelism().map_or(1, usize::from).min(MAX_THREADS);
    std::thread::scope(|scope| {
        (1..threads).for_each(|_| _ = std::thread::Builder::new().spawn_scoped(scope, work));
        work();
    });
    survey.into_inner().unwrap_or_else(std::sync::PoisonError::into_inner)
}
