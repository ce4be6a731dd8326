//! Runs a program under a time limit, reading its output, and leaves nothing of it running.

use std::io::{self, BufRead, BufReader, PipeReader};
use std::process::{self, Child, Command, ExitStatus, Stdio};
use std::sync::Mutex;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

const POLL: Duration = Duration::from_millis(20);

/// How long a program has to clean up, and to hand over its last output, once told to stop.
const GRACE: Duration = Duration::from_secs(2);

/// The exit code that shells give a program ended by Ctrl-C.
const INTERRUPTED: i32 = 130;

/// The ids of the programs that `watch` is running.
static WATCHED: Mutex<Vec<u32>> = Mutex::new(Vec::new());

pub enum Ending {
    Exited(ExitStatus),
    TimedOut(Duration),
}

/// What a program printed, on both streams, and how it ended.
pub struct Transcript {
    pub lines: Vec<String>,
    pub ending: Ending,
}

impl Transcript {
    /// What went wrong, unless the program exited with 0.
    pub fn bad_ending(&self) -> Option<String> {
        match self.ending {
            Ending::Exited(status) if status.success() => None,
            Ending::Exited(status) => Some(format!("ended with {status}")),
            Ending::TimedOut(limit) => Some(format!("timed out after {} s", limit.as_secs())),
        }
    }
}

/// A watched program leads a process group of its own, which the terminal's Ctrl-C does not reach.
pub fn stop_children_on_interrupt() -> Result<()> {
    Ok(ctrlc::set_handler(|| {
        // Held to the end, so that no further program starts.
        let watched = WATCHED.lock().unwrap();
        watched.iter().for_each(|&leader| stop_group(leader, || ()));
        process::exit(INTERRUPTED);
    })?)
}

/// Runs `command` for at most `limit`, calling `on_line` with each line as it is printed.
pub fn watch(command: Command, limit: Duration, mut on_line: impl FnMut(&str)) -> Result<Transcript> {
    let (mut child, output) = start(command)?;
    let mut lines = Vec::new();
    let mut record = |line: String| {
        on_line(&line);
        lines.push(line);
    };
    let started = Instant::now();
    let ending = loop {
        match output.recv_timeout(POLL) {
            Ok(line) => record(line),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => thread::sleep(POLL),
        }
        if let Some(status) = child.try_wait()? {
            break Ending::Exited(status);
        }
        if started.elapsed() > limit {
            break Ending::TimedOut(limit);
        }
    };
    stop(&mut child)?;
    while let Ok(line) = output.recv_timeout(GRACE) {
        record(line);
    }
    Ok(Transcript { lines, ending })
}

/// Takes the command, because it holds the pipe open for as long as it lives.
fn start(mut command: Command) -> Result<(Child, Receiver<String>)> {
    let (reader, writer) = io::pipe()?;
    command.stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer);
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    let mut watched = WATCHED.lock().unwrap();
    let child =
        command.spawn().with_context(|| format!("{} does not start", command.get_program().display()))?;
    watched.push(child.id());
    Ok((child, read_lines(reader)))
}

fn read_lines(pipe: PipeReader) -> Receiver<String> {
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        BufReader::new(pipe)
            .split(b'\n')
            .map_while(Result::ok)
            .try_for_each(|line| sender.send(String::from_utf8_lossy(&line).trim_end().to_owned()))
    });
    receiver
}

fn stop(child: &mut Child) -> Result<()> {
    stop_group(child.id(), || drop(child.try_wait()));
    child.kill()?;
    child.wait()?;
    WATCHED.lock().unwrap().retain(|&id| id != child.id());
    Ok(())
}

/// Asks before it kills, so that Xvfb can remove its lock file. A leader that has exited counts
/// as a member of its group until `reap` collects it.
#[cfg(unix)]
fn stop_group(leader: u32, mut reap: impl FnMut()) {
    use rustix::process::{Pid, Signal, kill_process_group, test_kill_process_group};

    let Some(group) = Pid::from_raw(leader.cast_signed()) else {
        return;
    };
    let asked = Instant::now();
    // Signalling fails when nothing is left to stop.
    let _ = kill_process_group(group, Signal::TERM);
    while test_kill_process_group(group).is_ok() {
        if asked.elapsed() > GRACE {
            let _ = kill_process_group(group, Signal::KILL);
            return;
        }
        thread::sleep(POLL);
        reap();
    }
}

/// On Windows Ctrl-C reaches every program of the console, and Godot ends with its console wrapper.
#[cfg(not(unix))]
fn stop_group(_leader: u32, _reap: impl FnMut()) {}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    fn watch_script(script: &str, limit: Duration) -> Transcript {
        let mut shell = Command::new("sh");
        shell.args(["-c", script]);
        watch(shell, limit, |_| ()).unwrap()
    }

    #[test]
    fn both_streams_are_kept_in_order_with_the_exit_code() {
        let run = watch_script("echo one; echo two >&2; printf three; exit 3", Duration::MAX);
        assert_eq!(run.lines, ["one", "two", "three"]);
        assert!(matches!(run.ending, Ending::Exited(status) if status.code() == Some(3)));
    }

    #[test]
    fn a_program_that_hangs_is_timed_out() {
        let run = watch_script("sleep 600", Duration::ZERO);
        assert_eq!(run.bad_ending().unwrap(), "timed out after 0 s");
    }

    #[test]
    fn what_a_program_leaves_running_is_stopped() {
        let script = "trap 'exit 0' USR1
            (trap 'echo stopped; exit' TERM; sleep 600 & kill -USR1 $$; wait) &
            wait";
        let run = watch_script(script, Duration::MAX);
        assert_eq!(run.bad_ending(), None);
        assert_eq!(run.lines, ["stopped"]);
    }
}
