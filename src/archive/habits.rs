//! Where the folder keeps what each account repeats. Only a cache: `rebuild` makes it again from the sources.

use std::collections::HashMap;

use super::state::State;
use crate::text::fingerprint;
use crate::wechat::promo::habits::{Edges, Habits};

/// Accounts that one call holds in memory at a time.
const MAX_OPEN: usize = 256;

fn file_name(account: &str) -> String {
    format!("accounts/{}.json", fingerprint(account))
}

pub async fn store(state: &State, account: &str, habits: &Habits) {
    state.cache(&file_name(account), habits).await;
}

/// The habits of the accounts that a call saves articles of.
#[derive(Default)]
pub struct Memory(HashMap<String, Habits>);

impl Memory {
    pub async fn of(&self, state: &State, account: &str) -> Habits {
        match self.0.get(account) {
            Some(habits) => habits.clone(),
            None => state.read(&file_name(account)).await.unwrap_or_default(),
        }
    }

    /// `habits` is what [`Self::of`] gave.
    pub async fn add(&mut self, state: &State, account: String, mut habits: Habits, edges: Edges) {
        habits.add(edges);
        self.0.insert(account, habits);
        if self.0.len() > MAX_OPEN {
            self.close(state).await;
        }
    }

    pub async fn close(&mut self, state: &State) {
        for (account, habits) in self.0.drain() {
            store(state, &account, &habits).await;
        }
    }
}
