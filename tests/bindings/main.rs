//! Tests of the bindings that need a C compiler and headers, but no driver.

#![cfg(target_os = "linux")]

#[path = "../common/mod.rs"]
mod common;

mod api;
mod c_oracle;
mod exact;
mod layers;
mod status;
