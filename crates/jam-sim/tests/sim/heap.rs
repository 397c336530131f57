//! An allocator that keeps count for each thread, and so for each test.
#![allow(unsafe_code, reason = "an allocator cannot be written without it")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

/// What the present thread has done with the heap.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Heap {
    /// How often it has allocated or freed.
    pub calls: u64,
    /// The bytes that it has allocated, less those that it has freed.
    pub bytes: isize,
}

thread_local! {
    static HEAP: Cell<Heap> = const { Cell::new(Heap { calls: 0, bytes: 0 }) };
}

impl Heap {
    pub fn now() -> Self {
        HEAP.get()
    }

    fn count(bytes: isize) {
        let before = Self::now();
        HEAP.set(Self {
            calls: before.calls + 1,
            bytes: before.bytes + bytes,
        });
    }
}

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: every call is passed on to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        Heap::count(layout.size() as isize);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        Heap::count(-(layout.size() as isize));
        unsafe { System.dealloc(pointer, layout) }
    }
}
