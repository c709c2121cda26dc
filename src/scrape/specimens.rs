//! The last few pages of WeChat's that we did not recognise. We cannot see WeChat change, so users must be able to show us.

use serde::{Deserialize, Serialize};

use crate::archive::{Archive, State};
use crate::text::fingerprint;

/// The host's file system cannot delete, so these few names are used in turn.
const SLOTS: usize = 5;
const ORDER: &str = "unrecognised/order.json";

#[derive(Default, Serialize, Deserialize)]
struct Order {
    last_slot: usize,
    last_page: String,
}

/// One call's.
#[derive(Default)]
pub struct Specimens {
    kept: usize,
}

impl Specimens {
    /// A sentence that names the file. A call keeps no more pages than there are slots, so each name that it gives stays true.
    pub async fn keep(&mut self, archive: &Archive, page: &str) -> Option<String> {
        let mut order: Order = archive.state.read(ORDER).await.unwrap_or_default();
        if order.last_page != fingerprint(page) {
            self.kept = Some(self.kept + 1).filter(|&kept| kept <= SLOTS)?;
            order = Order { last_slot: order.last_slot % SLOTS + 1, last_page: fingerprint(page) };
        }
        // As text, so that a double click does not run its scripts.
        let name = format!("unrecognised/{}.html.txt", order.last_slot);
        let is_kept =
            archive.state.cache_text(&name, page.to_owned()).await && archive.state.cache(ORDER, &order).await;
        let file = archive.store.display(&State::path(&name));
        is_kept
            .then(|| format!(" If it opens in WeChat, please report it with this copy, which has no secrets: {file}"))
    }
}
