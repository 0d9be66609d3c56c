/* The provider stays within small stacks: those of OpenSSL's async jobs, and those of threads. The
 * argument is an RSA key. Prints the most bytes that X25519 and RSA took in a job. */
#include <openssl/async.h>
#include <openssl/pem.h>
#include <pthread.h>

#include "roots.h"
#include "support.h"

enum { JOB = 32 << 10, AREA = 256 << 10, PAINT = 0xc5 };

/* Each stack is the top of this, so an overrun is harmless and can be seen. */
static unsigned char *area;
static int is_starting;
static const char *key_file;
static EVP_PKEY *key;

static size_t depth(void) {
    size_t untouched = 0;
    while (untouched < AREA && area[untouched] == PAINT) untouched++;
    return AREA - untouched;
}

static void *allocate(size_t size, const char *file, int line) {
    (void)file, (void)line;
    return is_starting && size == JOB ? (is_starting = 0, area + AREA - JOB) : malloc(size);
}

static void *resize(void *block, size_t size, const char *file, int line) {
    (void)file, (void)line;
    return realloc(block, size);
}

static void release(void *block, const char *file, int line) {
    (void)file, (void)line;
    if (block != area + AREA - JOB) free(block);
}

typedef void (*Work)(void);

static int run_job(void *work) {
    (*(Work *)work)();
    return 1;
}

static void *run_thread(void *work) {
    run_job(work);
    return NULL;
}

static size_t in_job(Work work) {
    ASYNC_JOB *job = NULL;
    int result = 0;
    memset(area, PAINT, AREA);
    is_starting = 1;
    CHECK(ASYNC_start_job(&job, NULL, &result, run_job, &work, sizeof work) == ASYNC_FINISH);
    CHECK(result == 1 && !is_starting);
    ASYNC_cleanup_thread();
    return depth();
}

static size_t in_thread(Work work, size_t size) {
    pthread_attr_t attributes;
    pthread_t thread;
    memset(area, PAINT, AREA);
    CHECK(pthread_attr_init(&attributes) == 0);
    CHECK(pthread_attr_setstack(&attributes, area + AREA - size, size) == 0);
    CHECK(pthread_create(&thread, &attributes, run_thread, &work) == 0);
    CHECK(pthread_join(thread, NULL) == 0);
    return depth();
}

static void overrun(void) {
    unsigned char bytes[JOB];
    OPENSSL_cleanse(bytes, sizeof bytes);
}

static void x25519(void) {
    unsigned char bytes[SIZE] = {1};
    OSSL_PARAM seed[] = {OSSL_PARAM_octet_string("dhkem-ikm", bytes, SIZE), OSSL_PARAM_END};
    EVP_PKEY *keys[] = {generated(NULL), private_key(bytes, NULL), NULL};
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_name(NULL, "X25519", NULL);
    CHECK(EVP_PKEY_keygen_init(context) == 1 && EVP_PKEY_CTX_set_params(context, seed) == 1);
    CHECK(EVP_PKEY_keygen(context, &keys[2]) == 1);
    EVP_PKEY_CTX_free(context);
    context = EVP_PKEY_CTX_new_from_pkey(NULL, keys[1], NULL);
    CHECK(EVP_PKEY_check(context) == 1 && derive(bytes, keys[0], keys[2], NULL, "lanecurve"));
    EVP_PKEY_CTX_free(context);
    for (int i = 0; i < 3; i++) EVP_PKEY_free(keys[i]);
}

/* A key that has not signed yet. */
static void read_key(void) {
    FILE *file = fopen(key_file, "r");
    EVP_PKEY_free(key);
    CHECK(file != NULL && (key = PEM_read_PrivateKey(file, NULL, NULL, NULL)) != NULL);
    fclose(file);
    roots = 0;
}

static void sign_with(const char *digest) {
    static unsigned char signature[1024], message[] = "message";
    size_t length = sizeof signature;
    EVP_MD_CTX *signer = EVP_MD_CTX_new(), *verifier = EVP_MD_CTX_new();
    CHECK(EVP_DigestSignInit_ex(signer, NULL, digest, NULL, NULL, key, NULL) == 1);
    CHECK(EVP_DigestSign(signer, signature, &length, message, sizeof message) == 1);
    CHECK(EVP_DigestVerifyInit_ex(verifier, NULL, digest, NULL, "provider=default", key, NULL) == 1);
    CHECK(EVP_DigestVerify(verifier, signature, length, message, sizeof message) == 1);
    EVP_MD_CTX_free(signer);
    EVP_MD_CTX_free(verifier);
}

static void sign(void) { sign_with("SHA256"); }

static void pass_on(void) { sign_with("SHA3-256"); }

int main(int count, char **arguments) {
    CHECK(count == 2 && CRYPTO_set_mem_functions(allocate, resize, release) == 1);
    key_file = arguments[1];
    read_key();
    /* Within this thread's stack, as a coroutine's may be, so that no bounds give it away. */
    _Alignas(4096) unsigned char local[AREA];
    area = local;

    CHECK(in_job(overrun) > JOB);
    size_t exchange = in_job(x25519), signing = in_job(sign);
    CHECK(exchange < JOB && signing < JOB && roots == 1);
    read_key();
    CHECK(in_job(pass_on) < JOB && roots == 0);
    CHECK(in_thread(sign, 2 * JOB) < JOB && roots == 1);
    printf("%zu %zu\n", exchange, signing);
}
