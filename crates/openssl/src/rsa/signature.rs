//! provider-signature(7). The default provider's context takes and checks every setting, and is
//! asked for them when a signature is due.

use std::ffi::{CStr, c_char, c_int};
use std::ptr::null_mut;
use std::slice;

use lanecurve_rsa::{Error, PrivateKey, Scheme};

use super::key::Key;
use super::settings::{Digester, hash_named, scheme};
use super::stack::on_own_stack;
use crate::abi::{
    Function, Host, Object, Param, Params, Reason, Requests, Table, free, functions, pass_on,
    signature as id,
};
use crate::provider::Provider;

pub const FUNCTIONS: &[Function] = functions![
    id::NEWCTX => new,
    id::DUPCTX => duplicate,
    id::FREECTX => free::<Context>,
    id::SIGN_INIT => init::<{ id::SIGN_INIT }>,
    id::SIGN => sign,
    id::DIGEST_SIGN_INIT => digest_init::<{ id::DIGEST_SIGN_INIT }>,
    id::DIGEST_SIGN_UPDATE => update::<{ id::DIGEST_SIGN_UPDATE }>,
    id::DIGEST_SIGN_FINAL => digest_sign,
    id::VERIFY_INIT => init::<{ id::VERIFY_INIT }>,
    id::VERIFY => verify,
    id::VERIFY_RECOVER_INIT => init::<{ id::VERIFY_RECOVER_INIT }>,
    id::VERIFY_RECOVER => recover,
    id::DIGEST_VERIFY_INIT => digest_init::<{ id::DIGEST_VERIFY_INIT }>,
    id::DIGEST_VERIFY_UPDATE => update::<{ id::DIGEST_VERIFY_UPDATE }>,
    id::DIGEST_VERIFY_FINAL => digest_verify,
    id::GET_CTX_PARAMS => get::<{ id::GET_CTX_PARAMS }>,
    id::GETTABLE_CTX_PARAMS => names::<{ id::GETTABLE_CTX_PARAMS }>,
    id::SET_CTX_PARAMS => set::<{ id::SET_CTX_PARAMS }>,
    id::SETTABLE_CTX_PARAMS => names::<{ id::SETTABLE_CTX_PARAMS }>,
    id::GET_CTX_MD_PARAMS => get::<{ id::GET_CTX_MD_PARAMS }>,
    id::GETTABLE_CTX_MD_PARAMS => digest_names::<{ id::GETTABLE_CTX_MD_PARAMS }>,
    id::SET_CTX_MD_PARAMS => set::<{ id::SET_CTX_MD_PARAMS }>,
    id::SETTABLE_CTX_MD_PARAMS => digest_names::<{ id::SETTABLE_CTX_MD_PARAMS }>,
];

struct Context {
    host: Host,
    table: Table,
    inner: Object,
    /// If the operation is signing.
    key: Option<Key>,
    /// If we hash the message. The default provider's context is then set to sign a digest.
    digester: Option<Digester>,
}

impl Drop for Context {
    fn drop(&mut self) {
        // SAFETY: as for each call in this file, the signature is the same as ours.
        unsafe { pass_on!(self.table, id::FREECTX, (self.inner) -> ()) }
    }
}

fn signatures(provider: &Provider) -> Option<Table> {
    provider.rsa.as_ref()?.signatures()
}

extern "C" fn new(provider: &Provider, properties: *const c_char) -> Option<Box<Context>> {
    let (host, table) = (provider.host, signatures(provider)?);
    // SAFETY: as in `drop`.
    let inner = unsafe { pass_on!(table, id::NEWCTX, (table.provider, properties) -> Object) };
    (!inner.is_null()).then(|| Box::new(Context { host, table, inner, key: None, digester: None }))
}

extern "C" fn duplicate(context: &Context) -> Option<Box<Context>> {
    let (key, digester) = (context.key.clone(), context.digester.clone());
    // SAFETY: as in `drop`.
    let inner = unsafe { pass_on!(context.table, id::DUPCTX, (context.inner) -> Object) };
    (!inner.is_null()).then(|| Box::new(Context { inner, key, digester, ..*context }))
}

impl Context {
    /// Returns the default provider's key. Without a key, an operation keeps the last one.
    fn restart(&mut self, key: Option<&Key>, signs: bool) -> Object {
        self.digester = None;
        if let Some(key) = key {
            self.key = signs.then(|| key.clone());
        }
        key.map_or(null_mut(), |key| key.inner)
    }

    /// How to sign, if we can.
    fn ours(&self) -> Option<(&PrivateKey, Scheme)> {
        let scheme = self.scheme()?;
        Some((self.key.as_ref()?.ours()?, scheme))
    }

    fn scheme(&self) -> Option<Scheme> {
        scheme(&|requests| get::<{ id::GET_CTX_PARAMS }>(self, requests))
    }
}

extern "C" fn init<const ID: c_int>(
    context: &mut Context,
    key: Option<&Key>,
    settings: Params,
) -> c_int {
    let key = context.restart(key, ID == id::SIGN_INIT);
    // SAFETY: as in `drop`.
    unsafe { pass_on!(context.table, ID, (context.inner, key, settings) -> c_int) }
}

unsafe extern "C" fn digest_init<const ID: c_int>(
    context: &mut Context,
    name: *const c_char,
    key: Option<&Key>,
    settings: Params,
) -> c_int {
    let signs = ID == id::DIGEST_SIGN_INIT;
    let last = context.digester.as_ref().map(Digester::name);
    let key = context.restart(key, signs);
    // SAFETY: it is null or a string.
    let given = (!name.is_null()).then(|| unsafe { CStr::from_ptr(name) }).or(last);
    let usable = given.filter(|_| signs && context.key.is_some());
    let Some((name, hash)) = usable.and_then(|name| Some((name, hash_named(name.to_bytes())?)))
    else {
        // SAFETY: as in `drop`.
        return unsafe {
            pass_on!(context.table, ID, (context.inner, name, key, settings) -> c_int)
        };
    };
    context.digester = Digester::new(hash);
    let digest = [Param::text(c"digest", name), Param::END];
    // SAFETY: as in `drop`.
    let started = unsafe {
        pass_on!(context.table, id::SIGN_INIT, (context.inner, key, Params::new(&digest)) -> c_int)
    };
    (started > 0 && set::<{ id::SET_CTX_PARAMS }>(context, settings) > 0).into()
}

unsafe extern "C" fn update<const ID: c_int>(
    context: &mut Context,
    bytes: *const u8,
    length: usize,
) -> c_int {
    match &mut context.digester {
        Some(_) if length == 0 => {}
        // SAFETY: there are so many bytes.
        Some(digester) => digester.update(unsafe { slice::from_raw_parts(bytes, length) }),
        None => {
            // SAFETY: as in `drop`.
            return unsafe { pass_on!(context.table, ID, (context.inner, bytes, length) -> c_int) };
        }
    }
    1
}

/// With a null `out`, only tells the length.
unsafe extern "C" fn sign(
    context: &Context,
    out: *mut u8,
    length: *mut usize,
    room: usize,
    digest: *const u8,
    digest_length: usize,
) -> c_int {
    let fits = |(key, _): &(&PrivateKey, Scheme)| room >= key.byte_len();
    if !out.is_null()
        && !digest.is_null()
        && let Some((key, scheme)) = context.ours().filter(fits)
        // SAFETY: there are so many bytes.
        && let digest = unsafe { slice::from_raw_parts(digest, digest_length) }
        && let Some(signed) = on_own_stack(|| key.sign_digest(scheme, digest))
    {
        match signed {
            // SAFETY: there is room.
            Ok(signature) => unsafe {
                out.copy_from(signature.as_ptr(), signature.len());
                length.write(signature.len());
                return 1;
            },
            // The default provider words this refusal.
            Err(Error::DigestLength) => {}
            Err(_) => return context.host.status(|| Err(Reason::FailedToSign)),
        }
    }
    // SAFETY: as in `drop`.
    unsafe {
        pass_on!(context.table, id::SIGN, (context.inner, out, length, room, digest, digest_length) -> c_int)
    }
}

unsafe extern "C" fn digest_sign(
    context: &Context,
    out: *mut u8,
    length: *mut usize,
    room: usize,
) -> c_int {
    // SAFETY: as in `drop`; and the digest has its length.
    unsafe {
        match context.digester.clone().map(Digester::finish) {
            Some(digest) => sign(context, out, length, room, digest.as_ptr(), digest.len()),
            None => {
                pass_on!(context.table, id::DIGEST_SIGN_FINAL, (context.inner, out, length, room) -> c_int)
            }
        }
    }
}

extern "C" fn verify(
    context: &Context,
    signature: *const u8,
    length: usize,
    digest: *const u8,
    digest_length: usize,
) -> c_int {
    // SAFETY: as in `drop`.
    unsafe {
        pass_on!(context.table, id::VERIFY, (context.inner, signature, length, digest, digest_length) -> c_int)
    }
}

extern "C" fn recover(
    context: &Context,
    out: *mut u8,
    length: *mut usize,
    room: usize,
    signature: *const u8,
    signature_length: usize,
) -> c_int {
    let Context { table, inner, .. } = *context;
    // SAFETY: as in `drop`.
    unsafe {
        pass_on!(table, id::VERIFY_RECOVER, (inner, out, length, room, signature, signature_length) -> c_int)
    }
}

extern "C" fn digest_verify(context: &Context, signature: *const u8, length: usize) -> c_int {
    // SAFETY: as in `drop`.
    unsafe {
        pass_on!(context.table, id::DIGEST_VERIFY_FINAL, (context.inner, signature, length) -> c_int)
    }
}

extern "C" fn get<const ID: c_int>(context: &Context, requests: Requests) -> c_int {
    // SAFETY: as in `drop`.
    unsafe { pass_on!(context.table, ID, (context.inner, requests) -> c_int) }
}

extern "C" fn set<const ID: c_int>(context: &Context, settings: Params) -> c_int {
    // Once hashing has begun the digest is fixed, which the default provider's context cannot know.
    if let (Some(digester), Ok(Some(name))) = (&context.digester, settings.text(c"digest"))
        && hash_named(name) != hash_named(digester.name().to_bytes())
    {
        return context.host.status(|| Err(Reason::DigestNotAllowed));
    }
    // SAFETY: as in `drop`.
    unsafe { pass_on!(context.table, ID, (context.inner, settings) -> c_int) }
}

extern "C" fn names<'a, const ID: c_int>(
    context: Option<&Context>,
    provider: &'a Provider,
) -> Params<'a> {
    let Some(table) = signatures(provider) else { return Params::NONE };
    let inner = context.map_or(null_mut(), |context| context.inner);
    // SAFETY: as in `drop`.
    unsafe { pass_on!(table, ID, (inner, table.provider) -> Params<'static>) }
}

extern "C" fn digest_names<const ID: c_int>(context: &Context) -> Params<'_> {
    // SAFETY: as in `drop`.
    unsafe { pass_on!(context.table, ID, (context.inner) -> Params<'static>) }
}
