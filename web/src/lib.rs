//! The library as the page calls it. Results are JSON, whose types are in page/library.js, and an error is
//! a sentence for the user.

mod ask;
mod read;
mod watch;
mod work;
