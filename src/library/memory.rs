//! What each account repeats, worked out from all its kept sources, so that its first articles are filtered as well as its last.

use std::collections::HashMap;

use futures_util::{StreamExt, stream};
use tokio_util::sync::CancellationToken;

use crate::archive::fields::Fields;
use crate::archive::{State, habits, sources};
use crate::wechat::promo::habits::{Edges, Habits};

const AT_ONCE: usize = 16;

/// By account: the sources' names and their edges, in the order of their dates.
#[derive(Default)]
pub struct Memory(HashMap<String, (HashMap<String, usize>, Vec<Edges>)>);

/// An article that has a kept source.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Witness {
    pub account: String,
    publish_time: Option<String>,
    source: String,
}

impl Witness {
    pub fn of(fields: &Fields) -> Option<Self> {
        Some(Self {
            account: fields.account.clone()?,
            publish_time: fields.publish_time.clone(),
            source: sources::file_name(fields)?,
        })
    }
}

impl Memory {
    pub async fn gather(state: &State, mut witnesses: Vec<Witness>, cancel: &CancellationToken) -> Self {
        witnesses.sort_unstable();
        let read = |witness: Witness| async move {
            let packed = state.read_bytes(&witness.source).await?;
            Some((witness, crate::off_thread(move || Ok(Edges::of(&sources::unpack(&packed)?))).await.ok()?))
        };
        let all = stream::iter(witnesses)
            .take_until(cancel.cancelled())
            .map(read)
            .buffered(AT_ONCE)
            .collect::<Vec<_>>()
            .await;
        let mut memory = Self::default();
        for (Witness { account, source, .. }, edges) in all.into_iter().flatten() {
            let (places, all) = memory.0.entry(account).or_default();
            places.insert(source, all.len());
            all.push(edges);
        }
        memory
    }

    pub fn habits(&self, fields: &Fields) -> Habits {
        let around = |Witness { account, source, .. }| {
            let (places, all) = self.0.get(&account)?;
            Some(Habits::around(all, *places.get(&source)?))
        };
        Witness::of(fields).and_then(around).unwrap_or_default()
    }

    /// For the articles that are saved from now on.
    pub async fn store(&self, state: &State) {
        for (account, (_, all)) in &self.0 {
            habits::store(state, account, &Habits::around(all, all.len())).await;
        }
    }
}
