/* Counts the RSA signatures that lanecurve makes. Link the program with -rdynamic. */
#include <sys/syscall.h>
#include <unistd.h>

static int roots;

/* To blind a signature, it asks the system for as many bytes as the modulus has. Seeds and salts are
 * shorter than the shortest modulus in these tests. */
ssize_t getrandom(void *bytes, size_t length, unsigned flags) {
    roots += length >= 1024 / 8;
    return syscall(SYS_getrandom, bytes, length, flags);
}
