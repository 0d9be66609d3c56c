/* A module that is the provider at the path MODULE, except that it appends a letter to the file LOG
 * at each key generation (g) and each derivation (d). That shows what another program reaches. */
#include <dlfcn.h>
#include <fcntl.h>
#include <openssl/core_dispatch.h>
#include <unistd.h>

typedef void (*Function)(void);

static Function real_query, real_generate, real_derive;
static int log_file;

/* Copies a table with one function replaced, and returns the one that was there. */
static Function patch(OSSL_DISPATCH *copy, const OSSL_DISPATCH *table, int id, Function spy) {
    Function real = NULL;
    for (; (*copy = *table).function_id != 0; copy++, table++)
        if (table->function_id == id) real = table->function, copy->function = spy;
    return real;
}

static void *generate(void *context, OSSL_CALLBACK *progress, void *argument) {
    if (write(log_file, "g", 1) != 1) return NULL;
    return ((OSSL_FUNC_keymgmt_gen_fn *)real_generate)(context, progress, argument);
}

static int derive(void *context, unsigned char *out, size_t *length, size_t room) {
    if (out != NULL && write(log_file, "d", 1) != 1) return 0;
    return ((OSSL_FUNC_keyexch_derive_fn *)real_derive)(context, out, length, room);
}

static const OSSL_ALGORITHM *query(void *provider, int operation, int *no_store) {
    static OSSL_ALGORITHM algorithms[2][3];
    static OSSL_DISPATCH tables[2][64];
    const OSSL_ALGORITHM *real =
        ((OSSL_FUNC_provider_query_operation_fn *)real_query)(provider, operation, no_store);
    int kind = operation == OSSL_OP_KEYEXCH;
    if (kind)
        real_derive = patch(tables[1], real->implementation, OSSL_FUNC_KEYEXCH_DERIVE, (Function)derive);
    else if (operation == OSSL_OP_KEYMGMT)
        real_generate = patch(tables[0], real->implementation, OSSL_FUNC_KEYMGMT_GEN, (Function)generate);
    else
        return real;
    algorithms[kind][0] = real[0];
    algorithms[kind][1] = real[1];
    algorithms[kind][0].implementation = tables[kind];
    return algorithms[kind];
}

int OSSL_provider_init(const OSSL_CORE_HANDLE *handle, const OSSL_DISPATCH *offered,
                       const OSSL_DISPATCH **functions, void **provider) {
    static OSSL_DISPATCH table[64];
    void *module = dlopen(MODULE, RTLD_NOW);
    OSSL_provider_init_fn *init = module ? dlsym(module, "OSSL_provider_init") : NULL;
    log_file = open(LOG, O_WRONLY | O_APPEND);
    if (log_file < 0 || init == NULL || !init(handle, offered, functions, provider)) return 0;
    real_query = patch(table, *functions, OSSL_FUNC_PROVIDER_QUERY_OPERATION, (Function)query);
    *functions = table;
    return 1;
}
