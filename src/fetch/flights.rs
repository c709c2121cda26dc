//! Identical requests at one time are one request.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, Weak};

use tokio::sync::OnceCell;

use super::miss::Miss;
use crate::lock;

type Flight<T> = OnceCell<Result<T, Miss>>;

pub struct Flights<T>(Mutex<HashMap<String, Weak<Flight<T>>>>);

impl<T> Default for Flights<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T: Clone> Flights<T> {
    /// The result of the work that is under way for `key`, or else of `work`. If the caller who does the work is cancelled
    /// or halts, the next one takes over.
    pub async fn join(&self, key: &str, work: impl Future<Output = Result<T, Miss>>) -> Result<T, Miss> {
        let flight = {
            let mut flights = lock(&self.0);
            flights.retain(|_, flight| flight.upgrade().is_some_and(|flight| !flight.initialized()));
            flights.get(key).and_then(Weak::upgrade).unwrap_or_else(|| {
                let flight = Arc::default();
                flights.insert(key.to_owned(), Arc::downgrade(&flight));
                flight
            })
        };
        let shareable = async || match work.await {
            Err(halted @ Miss::Halted(_)) => Err(halted),
            result => Ok(result),
        };
        flight.get_or_try_init(shareable).await?.clone()
    }
}
