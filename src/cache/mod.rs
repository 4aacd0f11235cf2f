//! The cache on disk: what is known of each board, in any orientation. See `cache/README.md`.

pub mod admin;
pub mod codec;
mod facts;
mod shared;
mod store;
mod trim;

pub use shared::{Cache, Precomputed};
pub use store::CacheError;
