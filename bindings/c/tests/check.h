// Assertions for the tests, which run from the top of the repository.

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <retrotab.h>

#define CHECK(condition) check(condition, #condition, NULL, __FILE__, __LINE__)
#define OK(call) CHECK((call) == RETROTAB_OK)
#define FAILS(call, status, phrase) CHECK((call) == (status) && strstr(retrotab_message(), phrase))
#define SAME_TEXT(found, expected) \
    check(strcmp(found, expected) == 0, expected, found, __FILE__, __LINE__)

static inline void check(bool holds, const char *expected, const char *found, const char *file,
                         int line) {
    if (holds)
        return;
    found = found ? found : retrotab_message();
    fprintf(stderr, "%s:%d: expected %s\nfound: %s\n", file, line, expected, found);
    exit(EXIT_FAILURE);
}

// A file's bytes, in a block of exactly their length so that valgrind sees any read past them.
static inline unsigned char *load(const char *path, size_t *length) {
    FILE *file = fopen(path, "rb");
    CHECK(file && fseek(file, 0, SEEK_END) == 0);
    *length = (size_t)ftell(file);
    rewind(file);
    unsigned char *bytes = malloc(*length);
    CHECK(bytes && fread(bytes, 1, *length, file) == *length);
    fclose(file);
    return bytes;
}
