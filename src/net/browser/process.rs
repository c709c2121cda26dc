//! A browser process that cannot outlive ours, however ours ends.

use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex, Weak};
use std::time::Duration;

use chromiumoxide::handler::HandlerConfig;
use futures_util::StreamExt;
use url::Url;

use super::failed;
use crate::failure::Result;
use crate::lock;

const LAUNCH_LIMIT: Duration = Duration::from_secs(30);
const FLAGS: [&str; 14] = [
    "--headless=new",
    "--enable-automation",
    "--remote-debugging-port=0",
    "--lang=zh-CN",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-extensions",
    "--disable-dev-shm-usage",
    "--use-mock-keychain",
    // Otherwise Edge may start itself anew, which looks like a crash.
    "--edge-skip-compat-layer-relaunch",
];

static LIVE: Mutex<Vec<Weak<Mutex<Option<Process>>>>> = Mutex::new(Vec::new());

/// Ends every browser and removes its profile, before returning. For the host's exit, when no task runs any more.
pub fn kill_all() {
    for process in lock(&LIVE).drain(..).filter_map(|process| process.upgrade()) {
        lock(&process).take();
    }
}

struct Process {
    child: Child,
    profile: tempfile::TempDir,
    /// Windows ends a job's processes when its last handle closes.
    #[cfg(windows)]
    job: Option<win32job::Job>,
}

impl Process {
    fn spawn(executable: &Path, arguments: &[String]) -> std::io::Result<Self> {
        let profile = tempfile::Builder::new().prefix("wechat-scrape-browser-").tempdir()?;
        let mut command = tethered(executable, profile.path())?;
        command
            .args(FLAGS)
            .args(arguments)
            .arg(format!("--user-data-dir={}", profile.path().display()))
            .arg("about:blank");
        let child = command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
        Ok(Self {
            #[cfg(windows)]
            job: win32job::Job::create_with_limit_info(win32job::ExtendedLimitInfo::new().limit_kill_on_job_close())
                .ok()
                .filter(|job| {
                    job.assign_process(std::os::windows::io::AsRawHandle::as_raw_handle(&child) as isize).is_ok()
                }),
            child,
            profile,
        })
    }
}

/// Chrome quits when its debugging pipe closes. The pipe is our end of its standard input, which closes even if we are killed.
#[cfg(unix)]
fn tethered(executable: &Path, profile: &Path) -> std::io::Result<Command> {
    use std::os::unix::fs::MetadataExt;
    let mut command = Command::new("/bin/sh");
    command
        .args(["-c", r#"exec "$0" "$@" 3<&0 4>/dev/null </dev/null"#])
        .arg(executable)
        .arg("--remote-debugging-pipe");
    // Chrome does not start as root with its sandbox on. We own the profile, so its owner is our user.
    if profile.metadata()?.uid() == 0 {
        command.arg("--no-sandbox");
    }
    Ok(command)
}

#[cfg(not(unix))]
fn tethered(executable: &Path, _: &Path) -> std::io::Result<Command> {
    Ok(Command::new(executable))
}

impl Drop for Process {
    fn drop(&mut self) {
        #[cfg(windows)]
        self.job.take();
        // Closing the pipe lets it end its helpers and leave the profile alone; it is killed if that takes long.
        self.child.stdin.take();
        for _ in 0..100 {
            if !matches!(self.child.try_wait(), Ok(None)) {
                break;
            }
            std::thread::sleep(Duration::from_millis(10));
        }
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

/// Ends the process when dropped, off the thread that drops it.
struct Owned(Arc<Mutex<Option<Process>>>);

impl Drop for Owned {
    fn drop(&mut self) {
        let process = Arc::clone(&self.0);
        // The lock is held while the process ends, so that `kill_all` waits for it.
        let _ = std::thread::Builder::new().spawn(move || drop(lock(&process).take()));
    }
}

pub struct Running {
    pub browser: chromiumoxide::Browser,
    events: tokio_util::task::AbortOnDropHandle<()>,
    process: Owned,
}

impl Running {
    pub async fn launch(executable: &Path, user_agent: &str, proxy: Option<&Url>) -> Result<Self> {
        let process = Owned(Arc::new(Mutex::new(Some(
            Process::spawn(executable, &arguments(user_agent, proxy)).map_err(failed)?,
        ))));
        lock(&LIVE).retain(|earlier| earlier.strong_count() > 0);
        lock(&LIVE).push(Arc::downgrade(&process.0));
        let connect = async {
            let config =
                HandlerConfig { ignore_https_errors: false, request_intercept: true, ..HandlerConfig::default() };
            chromiumoxide::Browser::connect_with_config(endpoint(&process).await?, config).await.map_err(failed)
        };
        let (browser, mut handler) =
            tokio::time::timeout(LAUNCH_LIMIT, connect).await.map_err(|_| failed("it did not start in time"))??;
        // Events that the protocol tables do not know arrive as errors, and are no reason to stop; a closed socket is.
        let events = tokio::spawn(async move {
            while !matches!(handler.next().await, None | Some(Err(chromiumoxide::error::CdpError::Ws(_)))) {}
        });
        Ok(Self { browser, events: tokio_util::task::AbortOnDropHandle::new(events), process })
    }

    pub fn is_alive(&self) -> bool {
        !self.events.is_finished()
            && lock(&self.process.0).as_mut().is_some_and(|process| matches!(process.child.try_wait(), Ok(None)))
    }
}

fn arguments(user_agent: &str, proxy: Option<&Url>) -> Vec<String> {
    // With its port, or the usual proxy at 127.0.0.1 would open every other local port too.
    let own_address = |proxy: &Url| {
        format!("{}:{}", proxy.host_str().unwrap_or_default(), proxy.port_or_known_default().unwrap_or(1080))
    };
    let proxy_rule = proxy.map(own_address).map(|address| format!("MAP {address} {address}, ")).unwrap_or_default();
    // No other host resolves, and only a page's own context gets the proxy. That also stops what request
    // interception does not see, such as the browser's calls to its maker.
    vec![
        format!("--user-agent={user_agent}"),
        "--no-proxy-server".to_owned(),
        format!("--host-resolver-rules={proxy_rule}MAP * ~NOTFOUND, EXCLUDE *.qq.com"),
    ]
}

/// The browser writes its port and path into the profile once it listens.
async fn endpoint(process: &Owned) -> Result<String> {
    loop {
        if let Some(process) = lock(&process.0).as_mut() {
            if let Ok(Some(status)) = process.child.try_wait() {
                return Err(failed(format!("it ended at once, {status}")));
            }
            if let Some((port, path)) = std::fs::read_to_string(process.profile.path().join("DevToolsActivePort"))
                .unwrap_or_default()
                .split_once('\n')
            {
                return Ok(format!("ws://127.0.0.1:{}{}", port.trim(), path.trim()));
            }
        }
        tokio::time::sleep(Duration::from_millis(15)).await;
    }
}
