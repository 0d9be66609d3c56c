//! provider-keymgmt(7). Every call goes on to the default provider with its own objects.

use std::ffi::{c_int, c_void};
use std::ptr::null_mut;
use std::sync::Arc;

use lanecurve_rsa::Backend;

use super::key::Key;
use crate::abi::{
    Callback, Function, Object, Params, Requests, Selection, Table, free, functions, keymgmt as id,
    params, pass_on,
};
use crate::provider::Provider;

pub const FUNCTIONS: &[Function] = functions![
    id::NEW => new,
    id::DUP => duplicate,
    id::FREE => free::<Key>,
    id::GET_PARAMS => get_params,
    id::GETTABLE_PARAMS => gettable_params,
    id::HAS => has,
    id::VALIDATE => validate,
    id::MATCH => matches,
    id::IMPORT => import,
    id::IMPORT_TYPES => key_types,
    id::EXPORT => export,
    id::EXPORT_TYPES => key_types,
    id::GEN_INIT => start_generator,
    id::GEN_SET_PARAMS => set_generator,
    id::GEN_SETTABLE_PARAMS => generator_params,
    id::GEN => generate,
    id::GEN_CLEANUP => free::<Generator>,
];

fn keys(provider: &Provider) -> Option<(Table, Backend)> {
    provider.rsa.as_ref().and_then(|rsa| Some((rsa.keys()?, rsa.backend)))
}

extern "C" fn new(provider: &Provider) -> Option<Box<Key>> {
    let (table, backend) = keys(provider)?;
    // SAFETY: as for each call in this file, the signature is the same as ours.
    Key::new(table, backend, unsafe { pass_on!(table, id::NEW, (table.provider) -> Object) })
}

extern "C" fn duplicate(key: &Key, selection: Selection) -> Option<Box<Key>> {
    // SAFETY: as in `new`.
    Key::new(key.table, key.backend, unsafe {
        pass_on!(key.table, id::DUP, (key.inner, selection) -> Object)
    })
}

extern "C" fn get_params(key: &Key, requests: Requests) -> c_int {
    // SAFETY: as in `new`.
    unsafe { pass_on!(key.table, id::GET_PARAMS, (key.inner, requests) -> c_int) }
}

extern "C" fn gettable_params(provider: &Provider) -> Params<'_> {
    let Some((table, _)) = keys(provider) else { return Params::NONE };
    // SAFETY: as in `new`.
    unsafe { pass_on!(table, id::GETTABLE_PARAMS, (table.provider) -> Params<'static>) }
}

extern "C" fn has(key: Option<&Key>, selection: Selection) -> c_int {
    // SAFETY: as in `new`.
    key.map_or(0, |key| unsafe { pass_on!(key.table, id::HAS, (key.inner, selection) -> c_int) })
}

extern "C" fn validate(key: &Key, selection: Selection, depth: c_int) -> c_int {
    // SAFETY: as in `new`.
    unsafe { pass_on!(key.table, id::VALIDATE, (key.inner, selection, depth) -> c_int) }
}

extern "C" fn matches(key: &Key, other: &Key, selection: Selection) -> c_int {
    // SAFETY: as in `new`.
    unsafe { pass_on!(key.table, id::MATCH, (key.inner, other.inner, selection) -> c_int) }
}

extern "C" fn import(key: Option<&mut Key>, selection: Selection, numbers: Params) -> c_int {
    let Some(key) = key else { return 0 };
    key.ours = Arc::default();
    // SAFETY: as in `new`.
    unsafe { pass_on!(key.table, id::IMPORT, (key.inner, selection, numbers) -> c_int) }
}

extern "C" fn export(
    key: Option<&Key>,
    selection: Selection,
    take: Callback,
    argument: *mut c_void,
) -> c_int {
    let Some(key) = key else { return 0 };
    // SAFETY: as in `new`.
    unsafe { pass_on!(key.table, id::EXPORT, (key.inner, selection, take, argument) -> c_int) }
}

/// This call names no object through which to reach the default provider.
extern "C" fn key_types(selection: Selection) -> Params<'static> {
    if !selection.either() {
        return Params::NONE;
    }
    params![
        any_number(c"n"),
        any_number(c"e"),
        any_number(c"d"),
        any_number(c"rsa-factor1"),
        any_number(c"rsa-factor2"),
        any_number(c"rsa-exponent1"),
        any_number(c"rsa-exponent2"),
        any_number(c"rsa-coefficient1"),
    ]
}

struct Generator {
    table: Table,
    inner: Object,
    backend: Backend,
}

impl Drop for Generator {
    fn drop(&mut self) {
        // SAFETY: as in `new`.
        unsafe { pass_on!(self.table, id::GEN_CLEANUP, (self.inner) -> ()) }
    }
}

extern "C" fn start_generator(
    provider: &Provider,
    selection: Selection,
    settings: Params,
) -> Option<Box<Generator>> {
    let (table, backend) = keys(provider)?;
    // SAFETY: as in `new`.
    let inner =
        unsafe { pass_on!(table, id::GEN_INIT, (table.provider, selection, settings) -> Object) };
    (!inner.is_null()).then(|| Box::new(Generator { table, inner, backend }))
}

extern "C" fn set_generator(generator: &Generator, settings: Params) -> c_int {
    // SAFETY: as in `new`.
    unsafe { pass_on!(generator.table, id::GEN_SET_PARAMS, (generator.inner, settings) -> c_int) }
}

extern "C" fn generator_params<'a>(
    generator: Option<&Generator>,
    provider: &'a Provider,
) -> Params<'a> {
    let Some((table, _)) = keys(provider) else { return Params::NONE };
    let inner = generator.map_or(null_mut(), |generator| generator.inner);
    // SAFETY: as in `new`.
    unsafe { pass_on!(table, id::GEN_SETTABLE_PARAMS, (inner, table.provider) -> Params<'static>) }
}

extern "C" fn generate(
    generator: &Generator,
    progress: Option<Callback>,
    argument: *mut c_void,
) -> Option<Box<Key>> {
    let Generator { table, inner, backend } = *generator;
    // SAFETY: as in `new`.
    Key::new(table, backend, unsafe {
        pass_on!(table, id::GEN, (inner, progress, argument) -> Object)
    })
}
