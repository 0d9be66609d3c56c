/* RSA with the provider preferred: the signatures that should reach lanecurve do, and the default
 * provider agrees with them and does all the rest. Link it with -rdynamic. */
#include <openssl/pem.h>
#include <openssl/rsa.h>
#include <openssl/x509.h>

#include "roots.h"
#include "support.h"

#define THEIRS "provider=default"
#define PSS RSA_PKCS1_PSS_PADDING

static const unsigned char MESSAGE[] = "message";

typedef struct {
    const char *digest;
    int padding, salt;
    const char *mask;
    int is_ours;
} Settings;

static EVP_MD_CTX *start(int signs, EVP_PKEY *key, Settings settings, const char *properties) {
    EVP_MD_CTX *context = EVP_MD_CTX_new();
    EVP_PKEY_CTX *inner;
    CHECK((signs ? EVP_DigestSignInit_ex : EVP_DigestVerifyInit_ex)(
              context, &inner, settings.digest, NULL, properties, key, NULL) == 1);
    CHECK(EVP_PKEY_CTX_set_rsa_padding(inner, settings.padding) == 1);
    CHECK(settings.padding != PSS || EVP_PKEY_CTX_set_rsa_pss_saltlen(inner, settings.salt) == 1);
    CHECK(!settings.mask || EVP_PKEY_CTX_set_rsa_mgf1_md_name(inner, settings.mask, NULL) == 1);
    return context;
}

static int verifies(EVP_PKEY *key, Settings settings, const char *properties,
                    const unsigned char *signature, size_t length) {
    EVP_MD_CTX *context = start(0, key, settings, properties);
    int status = EVP_DigestVerify(context, signature, length, MESSAGE, sizeof MESSAGE);
    EVP_MD_CTX_free(context);
    ERR_clear_error();
    return status == 1;
}

/* Signs from a copy of a context that is half way, then again after a restart. */
static void sign(EVP_PKEY *key, Settings settings) {
    unsigned char signature[512];
    size_t length, size = EVP_PKEY_get_size(key);
    EVP_MD_CTX *context = start(1, key, settings, NULL), *copy = EVP_MD_CTX_new();
    CHECK(EVP_DigestSignUpdate(context, MESSAGE, 3) == 1 && EVP_MD_CTX_copy_ex(copy, context) == 1);
    EVP_MD_CTX_free(context);
    CHECK(EVP_DigestSignUpdate(copy, MESSAGE + 3, sizeof MESSAGE - 3) == 1);
    CHECK(EVP_DigestSignFinal(copy, NULL, &length) == 1 && length == size);
    length = size - 1, roots = 0;
    CHECK(EVP_DigestSignFinal(copy, signature, &length) != 1);
    length = sizeof signature;
    CHECK(EVP_DigestSignFinal(copy, signature, &length) == 1 && length == size);
    CHECK(roots == settings.is_ours);
    CHECK(verifies(key, settings, THEIRS, signature, length));
    CHECK(verifies(key, settings, NULL, signature, length));
    signature[9] ^= 1;
    CHECK(!verifies(key, settings, NULL, signature, length));

    /* A restart resets the padding. */
    if (settings.padding == RSA_PKCS1_PADDING) {
        CHECK(EVP_DigestSignInit_ex(copy, NULL, NULL, NULL, NULL, NULL, NULL) == 1);
        CHECK(EVP_DigestSign(copy, signature, &length, MESSAGE, sizeof MESSAGE) == 1);
        CHECK(roots == 2 * settings.is_ours && verifies(key, settings, THEIRS, signature, length));
    }
    EVP_MD_CTX_free(copy);
}

static void every_setting(EVP_PKEY *key) {
    static const Settings SETTINGS[] = {
        {"SHA256", RSA_PKCS1_PADDING, 0, NULL, 1},
        {"sha2-384", RSA_PKCS1_PADDING, 0, NULL, 1},
        {"SHA512", PSS, RSA_PSS_SALTLEN_DIGEST, NULL, 1},
        {"SHA256", PSS, 32, "SHA2-256", 1},
        {"SHA256", PSS, 20, NULL, 0},
        {"SHA256", PSS, RSA_PSS_SALTLEN_MAX, NULL, 0},
        {"SHA256", PSS, 32, "SHA384", 0},
        {"SHA256", RSA_X931_PADDING, 0, NULL, 0},
        {"SHA512-256", RSA_PKCS1_PADDING, 0, NULL, 0},
        {"SHA3-256", RSA_PKCS1_PADDING, 0, NULL, 0},
    };
    for (size_t i = 0; i < sizeof SETTINGS / sizeof *SETTINGS; i++) sign(key, SETTINGS[i]);

    EVP_MD_CTX *context = start(1, key, SETTINGS[0], NULL);
    OSSL_PARAM other[] = {OSSL_PARAM_utf8_string("digest", "SHA3-256", 8), OSSL_PARAM_END};
    CHECK(EVP_PKEY_CTX_set_params(EVP_MD_CTX_get_pkey_ctx(context), other) != 1);
    EVP_MD_CTX_free(context);
}

/* With or without a digest's name, a signature gives back what was signed. */
static void digests(EVP_PKEY *key, const EVP_MD *digest) {
    unsigned char input[32] = {1, 2, 3}, signature[256], recovered[256];
    size_t length = sizeof signature, found = sizeof recovered;
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_pkey(NULL, key, NULL);
    CHECK(EVP_PKEY_sign_init(context) == 1);
    CHECK(!digest || EVP_PKEY_CTX_set_signature_md(context, digest) == 1);
    CHECK(!digest || EVP_PKEY_sign(context, signature, &length, input, 31) != 1);
    length = sizeof signature, roots = 0;
    CHECK(EVP_PKEY_sign(context, signature, &length, input, 32) == 1 && roots == (digest != NULL));
    CHECK(EVP_PKEY_verify_recover_init(context) == 1);
    CHECK(!digest || EVP_PKEY_CTX_set_signature_md(context, digest) == 1);
    CHECK(EVP_PKEY_verify_recover(context, recovered, &found, signature, length) == 1);
    CHECK(found == 32 && memcmp(recovered, input, 32) == 0);
    EVP_PKEY_CTX_free(context);
}

static void encryption(EVP_PKEY *key) {
    unsigned char sealed[256], opened[256];
    size_t length = sizeof sealed, found = sizeof opened;
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_pkey(NULL, key, NULL);
    CHECK(EVP_PKEY_encrypt_init(context) == 1);
    CHECK(EVP_PKEY_encrypt(context, sealed, &length, MESSAGE, sizeof MESSAGE) == 1);
    CHECK(EVP_PKEY_decrypt_init(context) == 1);
    CHECK(EVP_PKEY_decrypt(context, opened, &found, sealed, length) == 1);
    CHECK(found == sizeof MESSAGE && memcmp(opened, MESSAGE, found) == 0);
    EVP_PKEY_CTX_free(context);
}

static void certificate(EVP_PKEY *key) {
    X509 *certificate = X509_new();
    roots = 0;
    CHECK(X509_set_pubkey(certificate, key) == 1 && X509_sign(certificate, key, EVP_sha384()) > 0);
    CHECK(roots == 1 && X509_get_signature_nid(certificate) == NID_sha384WithRSAEncryption);
    CHECK(X509_verify(certificate, key) == 1);
    X509_free(certificate);
}

static EVP_PKEY *through_a_file(EVP_PKEY *key) {
    BIO *file = BIO_new(BIO_s_mem());
    CHECK(PEM_write_bio_PrivateKey(file, key, NULL, NULL, 0, NULL, NULL) == 1);
    EVP_PKEY *read = PEM_read_bio_PrivateKey(file, NULL, NULL, NULL);
    BIO_free(file);
    return read;
}

static EVP_PKEY *generate(const char *type, int bits, int primes) {
    EVP_PKEY *key = NULL;
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_name(NULL, type, NULL);
    CHECK(EVP_PKEY_keygen_init(context) == 1 && EVP_PKEY_CTX_set_rsa_keygen_bits(context, bits) == 1);
    CHECK(EVP_PKEY_CTX_set_rsa_keygen_primes(context, primes) == 1);
    CHECK(EVP_PKEY_keygen(context, &key) == 1);
    EVP_PKEY_CTX_free(context);
    return key;
}

int main(void) {
    EVP_PKEY *made = generate("RSA", 2048, 2);
    CHECK(is_named(EVP_PKEY_get0_provider(made), "lanecurve"));
    EVP_PKEY *keys[] = {made, EVP_PKEY_dup(made), through_a_file(made)};
    for (int i = 0; i < 3; i++) {
        CHECK(EVP_PKEY_eq(keys[i], made) == 1 && EVP_PKEY_get_bits(keys[i]) == 2048);
        every_setting(keys[i]);
        digests(keys[i], NULL);
        digests(keys[i], EVP_sha256());
        encryption(keys[i]);
        certificate(keys[i]);
    }

    EVP_PKEY *others[] = {generate("RSA", 1024, 2), generate("RSA", 2048, 3), generate("RSA-PSS", 2048, 2)};
    for (int i = 0; i < 3; i++) {
        sign(others[i], (Settings){"SHA256", PSS, 32, NULL, 0});
        EVP_PKEY_free(others[i]);
        EVP_PKEY_free(keys[i]);
    }
    /* The control: roots are counted at other lengths too. */
    EVP_PKEY *longer = generate("RSA", 2304, 2);
    sign(longer, (Settings){"SHA256", PSS, 32, NULL, 1});
    EVP_PKEY_free(longer);
}
