//! Tests on a real driver: the first platform that has a device, among those whose name contains
//! `CLCHECK_TEST_PLATFORM`. scripts/test runs them once for each driver.

#![cfg(target_os = "linux")]

#[path = "../common/mod.rs"]
mod common;
mod device;
mod heap;
mod mock;

mod assertions;
mod build_logs;
#[cfg(feature = "explain")]
mod explanations;
mod extensions;
mod faults;
mod handlers;
mod loading;
mod macros;
#[cfg(feature = "explain")]
mod mistakes;
mod sources;
mod stress;
#[cfg(feature = "trace")]
mod trace;
