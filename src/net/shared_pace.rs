//! The pace as a user's processes share it: one small file for each gate. It tells what has happened and reserves
//! nothing, so a process that dies leaves nothing to wait for.

use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use serde::{Deserialize, Serialize};

use crate::options::DAY_MS;

/// The lock is held for microseconds. A process that is suspended with it must not hold us up.
const LOCK_PATIENCE: Duration = Duration::from_millis(200);
/// Longer than any pause or hold.
const STALE: Duration = Duration::from_millis(3 * DAY_MS);

/// Unix milliseconds.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Shared {
    last_start: u64,
    /// The pause that the process which started it keeps.
    pause: u64,
    held_from: u64,
    held_for: u64,
    #[serde(skip)]
    now: u64,
}

impl Shared {
    /// A time in the future means that the clock was put back, and says nothing about how long ago that was.
    fn at(self, now: u64) -> Self {
        let is_sound = self.held_from <= now && self.held_for <= DAY_MS;
        let hold = if is_sound { self } else { Self::default() };
        Self { last_start: self.last_start.min(now), pause: self.pause, now, ..hold }
    }

    pub fn remaining_hold(&self) -> Duration {
        Duration::from_millis((self.held_from + self.held_for).saturating_sub(self.now))
    }

    /// Takes the turn, or tells how long to wait for it. Between two processes the shorter of their pauses holds, so that a
    /// slow one is neither starved by a fast one nor able to hold it up.
    pub fn take_turn(&mut self, pause: Duration) -> Duration {
        let wait = pause
            .min(Duration::from_millis(self.pause))
            .saturating_sub(Duration::from_millis(self.now - self.last_start))
            .max(self.remaining_hold());
        if wait.is_zero() {
            (self.last_start, self.pause) = (self.now, pause.as_millis() as u64);
        }
        wait
    }

    pub fn hold(&mut self, duration: Duration) -> Duration {
        if duration > self.remaining_hold() {
            (self.held_from, self.held_for) = (self.now, DAY_MS.min(duration.as_millis() as u64));
        }
        self.remaining_hold()
    }
}

#[derive(Clone)]
pub struct PaceFile(PathBuf);

impl PaceFile {
    /// Found by the home folder alone: MCP clients pass their servers few other variables.
    pub fn new(home: &Path, gate: &str) -> Self {
        let state = if cfg!(windows) { "AppData/Local" } else { ".local/state" };
        Self(home.join(state).join("wechat-scrape").join(format!("{gate}.json")))
    }

    pub fn update(&self, change: impl FnOnce(&mut Shared) -> Duration) -> io::Result<Duration> {
        let mut file = self.open()?;
        crate::lock_file(&file, LOCK_PATIENCE);
        let mut bytes = Vec::new();
        (&file).take(1000).read_to_end(&mut bytes)?;
        let found: Shared = serde_json::from_slice(&bytes).unwrap_or_default();
        let mut shared = found.at(SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_millis() as u64);
        let wait = change(&mut shared);
        if (Shared { now: 0, ..shared }) != found {
            let text = serde_json::to_vec(&shared)?;
            file.rewind()?;
            file.write_all(&text)?;
            file.set_len(text.len() as u64)?;
        }
        Ok(wait)
    }

    fn open(&self) -> io::Result<File> {
        if let Some(folder) = self.0.parent().filter(|_| !self.0.exists()) {
            fs::create_dir_all(folder)?;
            // Each proxy that was ever used would leave a file.
            let age = |entry: &fs::DirEntry| entry.metadata().ok()?.modified().ok()?.elapsed().ok();
            fs::read_dir(folder)?
                .flatten()
                .filter(|entry| age(entry) > Some(STALE))
                .for_each(|entry| _ = fs::remove_file(entry.path()));
        }
        File::options().read(true).write(true).create(true).truncate(false).open(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PAUSE: Duration = Duration::from_secs(2);
    const NOON: u64 = 1_800_000_000_000;

    #[test]
    fn a_turn_waits_out_the_last_start_and_the_hold() {
        let mut shared = Shared::default().at(NOON);
        assert_eq!(shared.take_turn(PAUSE), Duration::ZERO);
        assert_eq!(shared.at(NOON + 500).take_turn(PAUSE), Duration::from_millis(1500));
        shared.hold(Duration::from_secs(60));
        shared.hold(Duration::from_secs(1));
        assert_eq!(shared.at(NOON + 10_000).take_turn(PAUSE), Duration::from_secs(50));
    }

    #[test]
    fn a_clock_that_was_put_back_costs_one_pause() {
        let mut shared = Shared::default().at(NOON);
        shared.take_turn(PAUSE);
        shared.hold(Duration::from_secs(60));
        let mut earlier = shared.at(NOON - DAY_MS);
        assert_eq!(earlier.take_turn(PAUSE), PAUSE);
        assert_eq!(earlier.at(NOON - DAY_MS + 2000).take_turn(PAUSE), Duration::ZERO);
    }

    #[test]
    fn a_damaged_file_is_an_empty_one_and_a_lock_that_is_never_released_is_passed() {
        let home = tempfile::tempdir().unwrap();
        let file = PaceFile::new(home.path(), "gate");
        let mut holder = file.open().unwrap();
        holder.write_all(br#"{"lastStart": 1, "heldFrom": 1, "heldFor": 18446744073709551615} and more"#).unwrap();
        assert_eq!(file.update(|shared| shared.take_turn(PAUSE)).unwrap(), Duration::ZERO);
        holder.lock_shared().unwrap();
        assert_eq!(file.update(|shared| shared.remaining_hold()).unwrap(), Duration::ZERO);
    }
}
