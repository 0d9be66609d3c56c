//! Whether the caller's stack has room to sign. The default provider needs far less, so programs
//! call it from small threads and coroutines. OpenSSL's own async jobs have 32 KiB and no guard page.

use std::cell::OnceCell;
use std::ops::Range;

/// Without a limit, the main thread's stack is said to reach down to the heap, which then grows
/// into that range.
const MAX_DEPTH: usize = 8 << 20;

/// With room for the default provider, from whose `export` a key is loaded.
const NEEDED: usize = lanecurve_rsa::STACK + (4 << 10);

thread_local! {
    static BOUNDS: OnceCell<Range<usize>> = const { OnceCell::new() };
}

/// Only on the thread's own stack, as nothing tells where another ends.
pub fn has_room() -> bool {
    let Range { start, end } =
        BOUNDS.with(|bounds| bounds.get_or_init(|| of_this_thread().unwrap_or(0..0)).clone());
    let (lowest, here) = (start.max(end.saturating_sub(MAX_DEPTH)), 0_u8);
    (lowest + NEEDED..end).contains(&(&raw const here).addr())
}

#[cfg(target_os = "linux")]
fn of_this_thread() -> Option<Range<usize>> {
    let mut attributes = std::mem::MaybeUninit::uninit();
    let (attributes, mut start, mut size) = (attributes.as_mut_ptr(), std::ptr::null_mut(), 0);
    // SAFETY: the attributes are read and destroyed only once they have been filled in.
    unsafe {
        (libc::pthread_getattr_np(libc::pthread_self(), attributes) == 0).then_some(())?;
        let status = libc::pthread_attr_getstack(attributes, &mut start, &mut size);
        libc::pthread_attr_destroy(attributes);
        (status == 0).then(|| start.addr()..start.addr() + size)
    }
}

#[cfg(not(target_os = "linux"))]
fn of_this_thread() -> Option<Range<usize>> {
    None
}
