//! Counts this thread's use of Rust's heap.

#![allow(dead_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

thread_local! {
    static LIVE_BYTES: Cell<isize> = const { Cell::new(0) };
    static PEAK_BYTES: Cell<isize> = const { Cell::new(0) };
    static BASE_BYTES: Cell<isize> = const { Cell::new(0) };
    static ALLOCATIONS: Cell<usize> = const { Cell::new(0) };
}

struct Counting;

#[global_allocator]
static HEAP: Counting = Counting;

unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let block = System.alloc(layout);
        if !block.is_null() {
            LIVE_BYTES.set(LIVE_BYTES.get() + layout.size() as isize);
            PEAK_BYTES.set(PEAK_BYTES.get().max(LIVE_BYTES.get()));
            ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        }
        block
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        LIVE_BYTES.set(LIVE_BYTES.get() - layout.size() as isize);
        System.dealloc(block, layout)
    }
}

pub fn live_bytes() -> isize {
    LIVE_BYTES.get()
}

/// How far the use rose since the last call.
pub fn take_peak() -> isize {
    PEAK_BYTES.replace(live_bytes()) - BASE_BYTES.replace(live_bytes())
}

pub fn allocations() -> usize {
    ALLOCATIONS.get()
}
