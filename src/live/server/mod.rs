//! The viewer's server: its own files, pushed status, and answers about this town.

mod assets;
mod guard;

use std::io::{self, ErrorKind};
use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::sync::Arc;

use axum::extract::State;
use axum::http::StatusCode;
use axum::response::sse::{Event, Sse};
use axum::response::{IntoResponse, Response};
use axum::routing::{MethodRouter, get, post};
use axum::serve::ListenerExt;
use axum::{Json, Router, middleware};
use serde::de::DeserializeOwned;
use tokio::sync::watch;
use tokio_stream::StreamExt;
use tokio_stream::wrappers::WatchStream;

use super::answers;
use super::scene::Scene;
use super::status::{Settings, Status};
use super::trigger::Trigger;
use crate::base::{Failure, Result};

/// A steady address lets an open tab find the next session.
const USUAL_PORT: u16 = 7464;

#[derive(Clone)]
struct Shared {
    status: watch::Receiver<Status>,
    trigger: Arc<Trigger>,
}

/// Starts serving on a thread of its own.
pub(super) fn start(
    port: Option<u16>,
    status: watch::Receiver<Status>,
    trigger: Arc<Trigger>,
) -> Result<SocketAddr> {
    let bind = |port: u16| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
    let listener = port.map_or_else(|| bind(USUAL_PORT).or_else(|_| bind(0)), bind);
    listener.and_then(|listener| spawn(listener, routes(Shared { status, trigger }))).map_err(|error| {
        let port = port.unwrap_or(USUAL_PORT);
        let message = match error.kind() {
            ErrorKind::AddrInUse => format!("port {port} is already in use"),
            _ => format!("cannot serve the viewer on port {port}: {error}"),
        };
        Failure::new(message).hint("choose another with `--port`; `--port 0` takes any free one")
    })
}

fn spawn(listener: TcpListener, routes: Router) -> io::Result<SocketAddr> {
    let address = listener.local_addr()?;
    listener.set_nonblocking(true)?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let listener = runtime.block_on(async { tokio::net::TcpListener::from_std(listener) })?;
    // Otherwise a small push can wait 40 ms for the one before to be acknowledged.
    let listener = listener.tap_io(|stream| drop(stream.set_nodelay(true)));
    std::thread::Builder::new()
        .spawn(move || runtime.block_on(axum::serve(listener, routes).into_future()))?;
    Ok(address)
}

fn routes(shared: Shared) -> Router {
    Router::new()
        .route("/api/status", get(push_status))
        .route("/api/settings", post(change_settings))
        .route("/api/summary", ask(answers::summary))
        .route("/api/picture", ask(answers::picture))
        .route("/api/probe", ask(answers::probe))
        .route("/api/inspect", ask(answers::inspect))
        .route("/api/relief", ask(answers::relief))
        .route("/api/pack", ask(answers::pack))
        .route("/api/chunk", ask(answers::chunk))
        .fallback_service(get(assets::serve))
        .layer(middleware::from_fn(guard::admit))
        .with_state(shared)
}

async fn push_status(State(shared): State<Shared>) -> impl IntoResponse {
    Sse::new(WatchStream::new(shared.status).map(|status| Event::default().json_data(status)))
}

async fn change_settings(State(shared): State<Shared>, Json(settings): Json<Settings>) -> Result<StatusCode> {
    shared.trigger.set(settings.try_into()?);
    Ok(StatusCode::NO_CONTENT)
}

/// A route that takes a question as JSON and answers it from the town on show, off the server's thread.
fn ask<Q, A>(answer: fn(&Scene, Q) -> A) -> MethodRouter<Shared>
where
    Q: DeserializeOwned + Send + 'static,
    A: IntoResponse + 'static,
{
    post(move |State(shared): State<Shared>, Json(question): Json<Q>| async move {
        let Some(scene) = shared.status.borrow().scene.clone() else {
            return (StatusCode::CONFLICT, "there is no town yet").into_response();
        };
        let answered = tokio::task::spawn_blocking(move || answer(&scene, question).into_response()).await;
        answered.unwrap_or_else(|_| StatusCode::INTERNAL_SERVER_ERROR.into_response())
    })
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        (StatusCode::BAD_REQUEST, self.to_string()).into_response()
    }
}
