//! Where browsers are installed.

use std::path::PathBuf;

use crate::failure::{Code, Failure, Result};

struct Channel {
    name: &'static str,
    commands: &'static [&'static str],
    /// Under Program Files or the user's local application data.
    windows: &'static str,
    mac_app: &'static str,
}

const CHANNELS: [Channel; 3] = [
    Channel {
        name: "chrome",
        commands: &["google-chrome", "google-chrome-stable"],
        windows: r"Google\Chrome\Application\chrome.exe",
        mac_app: "Google Chrome",
    },
    Channel {
        name: "msedge",
        commands: &["microsoft-edge", "microsoft-edge-stable"],
        windows: r"Microsoft\Edge\Application\msedge.exe",
        mac_app: "Microsoft Edge",
    },
    Channel {
        name: "chromium",
        commands: &["chromium", "chromium-browser"],
        windows: r"Chromium\Application\chrome.exe",
        mac_app: "Chromium",
    },
];

impl Channel {
    fn installed(&self) -> Option<PathBuf> {
        let folder = |variable| std::env::var_os(variable).map(PathBuf::from);
        let on_windows = ["PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA"]
            .into_iter()
            .filter_map(folder)
            .map(|root| root.join(self.windows));
        let on_mac = [Some(PathBuf::from("/")), folder("HOME")]
            .into_iter()
            .flatten()
            .map(|root| root.join(format!("Applications/{0}.app/Contents/MacOS/{0}", self.mac_app)));
        on_windows
            .chain(on_mac)
            .find(|path| path.is_file())
            .or_else(|| self.commands.iter().find_map(|command| which::which(command).ok()))
    }
}

/// The channel is a preference: a profile written for Edge still renders where only Chrome is installed.
pub fn executable(path: &str, channel: &str) -> Result<PathBuf> {
    let missing = |cause: &str| {
        Failure::new(
            Code::NeedsBrowser,
            format!(
                "This page needs a browser to fill in its body, but {cause}. Install Chrome, Edge or Chromium, or set browserPath to one."
            ),
        )
    };
    if !path.is_empty() {
        return which::which(path).map_err(|_| missing(&format!("browserPath ({path}) is not a program")));
    }
    let preferred = CHANNELS.iter().filter(|known| channel.starts_with(known.name));
    preferred.chain(&CHANNELS).find_map(Channel::installed).ok_or_else(|| missing("none was found"))
}
