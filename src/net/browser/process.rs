//! A browser process that cannot outlive ours, however ours ends.

use std::io::{PipeReader, PipeWriter};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex, Weak};
use std::time::Duration;

use chromiumoxide::handler::HandlerConfig;
use futures_util::StreamExt;
use tokio_util::task::AbortOnDropHandle;
use url::Url;

use super::bridge::{self, Commands};
use crate::failure::Result;
use crate::lock;
use crate::net::errors::browser_failed as failed;

const LAUNCH_LIMIT: Duration = Duration::from_secs(30);
const PROFILE_PREFIX: &str = "wechat-scrape-browser-";
const FLAGS: [&str; 14] = [
    "--headless=new",
    "--enable-automation",
    "--remote-debugging-pipe",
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
    commands: Commands,
    _profile: tempfile::TempDir,
    /// Windows ends a job's processes when its last handle closes.
    #[cfg(windows)]
    job: Option<win32job::Job>,
}

impl Process {
    /// Also gives the pipe on which it answers. It quits when the other one closes, as that does even if we are killed.
    fn spawn(executable: &Path, arguments: &[String]) -> std::io::Result<(Self, PipeReader)> {
        let profile = tempfile::Builder::new().prefix(PROFILE_PREFIX).tempdir()?;
        let ((its_input, our_output), (our_input, its_output)) = (std::io::pipe()?, std::io::pipe()?);
        let commands = bridge::commands_into(our_output)?;
        let child = with_pipes(executable, profile.path(), &its_input, &its_output)?
            .args(FLAGS)
            .args(arguments)
            .arg(format!("--user-data-dir={}", profile.path().display()))
            .arg("about:blank")
            .stderr(Stdio::null())
            .spawn()?;
        let process = Self {
            #[cfg(windows)]
            job: win32job::Job::create_with_limit_info(win32job::ExtendedLimitInfo::new().limit_kill_on_job_close())
                .ok()
                .filter(|job| {
                    job.assign_process(std::os::windows::io::AsRawHandle::as_raw_handle(&child) as isize).is_ok()
                }),
            child,
            commands,
            _profile: profile,
        };
        Ok((process, our_input))
    }
}

/// Chrome wants the pipes as descriptors 3 and 4. The shell that puts them there stays to remove the profile, in a process
/// group of its own, where a hang-up or Ctrl+C does not reach it.
#[cfg(unix)]
fn with_pipes(executable: &Path, profile: &Path, input: &PipeReader, output: &PipeWriter) -> std::io::Result<Command> {
    use std::os::unix::process::CommandExt;
    const SCRIPT: &str = r#"profile=$1; shift; "$0" "$@" 3<&0 4>&1 </dev/null >/dev/null; rm -rf "$profile" || { sleep 1; rm -rf "$profile"; }"#;
    let mut command = Command::new("/bin/sh");
    command.args(["-c", SCRIPT]).arg(executable).arg(profile).process_group(0);
    command.stdin(input.try_clone()?).stdout(output.try_clone()?);
    // Chrome does not start as root with its sandbox on.
    command.args(rustix::process::geteuid().is_root().then_some("--no-sandbox"));
    Ok(command)
}

/// Nothing outlives us here to remove a profile, so each launch removes those that were left a day or more ago.
#[cfg(windows)]
fn with_pipes(executable: &Path, _: &Path, input: &PipeReader, output: &PipeWriter) -> std::io::Result<Command> {
    use std::os::windows::io::AsRawHandle;

    use windows_sys::Win32::Foundation::{HANDLE_FLAG_INHERIT, SetHandleInformation};
    for entry in std::fs::read_dir(std::env::temp_dir())?.flatten() {
        let age = || entry.metadata().ok()?.modified().ok()?.elapsed().ok();
        if entry.file_name().to_string_lossy().starts_with(PROFILE_PREFIX) && age() > Some(Duration::from_secs(86_400))
        {
            let _ = std::fs::remove_dir_all(entry.path());
        }
    }
    let handles = [input.as_raw_handle(), output.as_raw_handle()];
    // SAFETY: both handles are open for as long as the pipes are borrowed.
    if handles
        .iter()
        .any(|&handle| unsafe { SetHandleInformation(handle, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT) } == 0)
    {
        return Err(std::io::Error::last_os_error());
    }
    let mut command = Command::new(executable);
    command.arg(format!("--remote-debugging-io-pipes={},{}", handles[0] as usize, handles[1] as usize));
    command.stdin(Stdio::null()).stdout(Stdio::null());
    Ok(command)
}

impl Drop for Process {
    fn drop(&mut self) {
        #[cfg(windows)]
        self.job.take();
        // Closing the pipe lets it end its helpers and leave the profile alone; it is killed if that takes long.
        let _ = self.commands.send(None);
        for _ in 0..100 {
            if !matches!(self.child.try_wait(), Ok(None)) {
                return;
            }
            std::thread::sleep(Duration::from_millis(10));
        }
        #[cfg(unix)]
        let _ = rustix::process::kill_process_group(
            rustix::process::Pid::from_child(&self.child),
            rustix::process::Signal::KILL,
        );
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

/// Ends the process when dropped, off the thread that drops it.
pub struct Owned(Arc<Mutex<Option<Process>>>);

impl Drop for Owned {
    fn drop(&mut self) {
        let process = Arc::clone(&self.0);
        // The lock is held while the process ends, so that `kill_all` waits for it.
        let _ = std::thread::Builder::new().spawn(move || drop(lock(&process).take()));
    }
}

/// The process, and the two pipes to it.
pub fn start(executable: &Path, arguments: &[String]) -> std::io::Result<(Owned, Commands, PipeReader)> {
    let (process, replies) = Process::spawn(executable, arguments)?;
    let commands = process.commands.clone();
    let process = Owned(Arc::new(Mutex::new(Some(process))));
    lock(&LIVE).retain(|earlier| earlier.strong_count() > 0);
    lock(&LIVE).push(Arc::downgrade(&process.0));
    Ok((process, commands, replies))
}

pub struct Running {
    pub browser: chromiumoxide::Browser,
    events: AbortOnDropHandle<()>,
    _bridge: AbortOnDropHandle<()>,
    process: Owned,
}

impl Running {
    pub async fn launch(executable: &Path, user_agent: &str, proxy: Option<&Url>) -> Result<Self> {
        let (process, commands, replies) = start(executable, &arguments(user_agent, proxy)).map_err(failed)?;
        let (address, bridge) = bridge::open(commands, replies).await.map_err(failed)?;
        let config = HandlerConfig { ignore_https_errors: false, request_intercept: true, ..HandlerConfig::default() };
        let (browser, mut handler) =
            chromiumoxide::Browser::connect_with_config(address, config).await.map_err(failed)?;
        // Events that the protocol tables do not know arrive as errors, and are no reason to stop; a closed socket is.
        let events = tokio::spawn(async move {
            while !matches!(handler.next().await, None | Some(Err(chromiumoxide::error::CdpError::Ws(_)))) {}
        });
        let running = Self { browser, events: AbortOnDropHandle::new(events), _bridge: bridge, process };
        let answer = tokio::time::timeout(LAUNCH_LIMIT, running.browser.version()).await;
        answer.map_err(|_| failed("it did not start in time"))?.map_err(|_| failed("it ended at once"))?;
        Ok(running)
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
