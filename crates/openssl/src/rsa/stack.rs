//! A stack of our own for RSA. The default provider needs far less, so programs call it from small
//! threads and coroutines. OpenSSL's own async jobs have 32 KiB and no guard page.

psm::psm_stack_manipulation! {
    yes {
        /// `work` must not call back into OpenSSL, which might switch stacks itself.
        pub fn on_own_stack<R>(work: impl FnOnce() -> R) -> Option<R> {
            #[repr(align(16))]
            struct Line(#[allow(dead_code, reason = "only its size counts")] [u8; 16]);

            /// Room for an unoptimised build, and for a signal's handler. Most is never touched.
            const SIZE: usize = 10 * lanecurve_rsa::STACK;

            let mut stack: Vec<Line> = Vec::new();
            stack.try_reserve_exact(SIZE / size_of::<Line>()).ok()?;
            // SAFETY: the stack is aligned, and outlives the call. A panic cannot unwind through
            // psm's `extern "C"` frame, and aborts as in all of the provider's functions.
            Some(unsafe { psm::on_stack(stack.as_mut_ptr().cast(), SIZE, work) })
        }
    }
    no {
        /// This target cannot switch stacks, so the default provider signs.
        pub fn on_own_stack<R>(_: impl FnOnce() -> R) -> Option<R> {
            None
        }
    }
}
