//! The viewer's own files, which are built into the program.

use axum::http::{StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};

macro_rules! embed {
    ($($path:literal,)*) => {
        &[$(($path, include_str!(concat!("../viewer/", $path)))),*]
    };
}

const FILES: &[(&str, &str)] = embed![
    "api.js",
    "camera.js",
    "connectors.js",
    "dom.js",
    "frame.css",
    "gestures.js",
    "icon.svg",
    "index.html",
    "main.js",
    "map/controls.js",
    "map/overlay.js",
    "map/view.js",
    "panels.css",
    "panels/inspector.js",
    "panels/junction.js",
    "panels/layers.js",
    "panels/road.js",
    "panels/settings.js",
    "panels/status.js",
    "panels/summary.js",
    "relief/chunk.js",
    "relief/gl.js",
    "relief/orbit.js",
    "relief/packs.js",
    "relief/painter.js",
    "relief/quadtree.js",
    "relief/shaders.js",
    "relief/view.js",
    "selection.js",
    "text.js",
];

pub(super) async fn serve(uri: Uri) -> Response {
    let wanted = uri.path().strip_prefix('/').filter(|path| !path.is_empty()).unwrap_or("index.html");
    let Some((path, text)) = FILES.iter().find(|(path, _)| *path == wanted) else {
        return StatusCode::NOT_FOUND.into_response();
    };
    let kind = match path.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css",
        Some("js") => "text/javascript",
        Some("svg") => "image/svg+xml",
        _ => "text/plain",
    };
    ([(header::CONTENT_TYPE, kind)], *text).into_response()
}
