//! A running `townwright watch`.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use serde_json::Value;

use crate::support::Project;

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(60);
/// Longer than the watcher holds back any save.
const QUIET: Duration = Duration::from_millis(700);

pub const CROSSROADS: &str = r#"
town.world { size = 200, cell = 2 }
town.road { name = "high", path = { { 0, 100 }, { 200, 100 } } }
town.road { name = "cross", path = { { 100, 0 }, { 100, 200 } } }
town.junction { name = "x", at = { 100, 100 } }
"#;

pub struct Watching {
    pub project: Project,
    pub address: String,
    child: Child,
    answers: Receiver<String>,
    messages: Receiver<String>,
}

fn lines(stream: impl Read + Send + 'static) -> Receiver<String> {
    let (sender, receiver) = channel();
    std::thread::spawn(move || {
        BufReader::new(stream).lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
    });
    receiver
}

impl Watching {
    pub fn start(project: Project, flags: &[&str]) -> Self {
        let mut command = project.command(&["watch", "town.lua", "--port", "0", "--no-open"]);
        let mut child = command.args(flags).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let (answers, messages) = (lines(child.stdout.take().unwrap()), lines(child.stderr.take().unwrap()));
        let mut watching = Self { project, address: String::new(), child, answers, messages };
        watching.address = watching.message("http://").split('/').nth(2).unwrap().into();
        watching
    }

    /// Starts on a recipe, and waits for its first build.
    pub fn built(recipe: &str) -> Self {
        let watching = Self::start(Project::new(recipe), &[]);
        watching.expect("built");
        watching
    }

    /// The line that ends the next build, which has to start with that word.
    #[track_caller]
    pub fn expect(&self, word: &str) -> String {
        let line = self.answers.recv_timeout(PATIENCE).expect("a build should end");
        assert!(line.starts_with(word), "{line}");
        line
    }

    /// Waits for a build whose line holds the text. On a busy machine one save can be seen as two.
    #[track_caller]
    pub fn until(&self, text: &str) -> String {
        loop {
            let line = self.expect("");
            assert!(line.starts_with("built") || line.starts_with("failed"), "{line}");
            if line.contains(text) {
                return line;
            }
        }
    }

    /// Waits for a line of standard error that holds the text.
    #[track_caller]
    pub fn message(&self, text: &str) -> String {
        let mut lines = std::iter::from_fn(|| self.messages.recv_timeout(PATIENCE).ok());
        lines.find(|line| line.contains(text)).expect("the message should come")
    }

    #[track_caller]
    pub fn expect_quiet(&self) {
        assert_eq!(self.answers.recv_timeout(QUIET).ok(), None);
    }

    /// The status code, headers and body of the answer to a request.
    pub fn request(&self, line: &str, headers: &str, body: &str) -> (u16, String, Vec<u8>) {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        let fixed =
            format!("Connection: close\r\nContent-Type: application/json\r\nContent-Length: {}", body.len());
        stream
            .write_all(format!("{line} HTTP/1.1\r\n{headers}\r\n{fixed}\r\n\r\n{body}").as_bytes())
            .unwrap();
        let mut answer = Vec::new();
        stream.read_to_end(&mut answer).unwrap();
        let split = answer.windows(4).position(|bytes| bytes == b"\r\n\r\n").unwrap();
        let head = String::from_utf8_lossy(&answer[..split]).into_owned();
        (head[9..12].parse().unwrap(), head, answer.split_off(split + 4))
    }

    pub fn get(&self, path: &str) -> (u16, String, Vec<u8>) {
        self.request(&format!("GET {path}"), &format!("Host: {}", self.address), "")
    }

    pub fn post(&self, route: &str, question: Value) -> (u16, Vec<u8>) {
        let host = format!("Host: {}", self.address);
        let (code, _, body) = self.request(&format!("POST /api/{route}"), &host, &question.to_string());
        (code, body)
    }

    pub fn ask(&self, route: &str, question: Value) -> Value {
        serde_json::from_slice(&self.post(route, question).1).unwrap()
    }

    /// The first status pushed while no build runs.
    pub fn status(&self) -> Value {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        write!(stream, "GET /api/status HTTP/1.1\r\nHost: {}\r\n\r\n", self.address).unwrap();
        let lines = BufReader::new(stream).lines().map(Result::unwrap);
        let mut pushed =
            lines.filter_map(|line| serde_json::from_str::<Value>(line.strip_prefix("data: ")?).ok());
        pushed.find(|status| status["building"] == false).unwrap()
    }
}

impl Drop for Watching {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
