// A file that is changed in place gives the old answers or an error, and a bus error that is not
// the library's still reaches the program's own handler.

#define _POSIX_C_SOURCE 200809L

#include <setjmp.h>
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

#include "check.h"

static sigjmp_buf after_fault;

static void leave_fault(int signal) {
    (void)signal;
    siglongjmp(after_fault, 1);
}

// Valgrind does not grow the stack for a handler that has SA_ONSTACK, so this grows it beforehand.
static void grow_stack(void) {
    volatile char room[1 << 18];
    for (size_t left = sizeof room; left > 0; left -= 1024)
        room[left - 1] = 0;
}

// Opens a copy of a table, and then empties the copy. Returns the copy's descriptor.
static int open_and_empty(const char *original, retrotab_table **table) {
    char path[] = "/tmp/retrotab-XXXXXX";
    size_t length;
    unsigned char *bytes = load(original, &length);
    int file = mkstemp(path);
    CHECK(file >= 0 && write(file, bytes, length) == (ssize_t)length);
    free(bytes);
    OK(retrotab_open(path, table));
    OK(retrotab_verify(*table));
    CHECK(ftruncate(file, 0) == 0 && unlink(path) == 0);
    return file;
}

// The argument is a table of more than 1 MiB.
int main(int count, char **arguments) {
    struct sigaction action = {.sa_handler = leave_fault};
    retrotab_table *table;
    retrotab_position start;
    retrotab_outcome outcome;
    retrotab_move move;
    size_t done = 1;
    CHECK(count == 2);
    grow_stack();

    close(open_and_empty("tables/staircase-sample.rtab", &table));
    OK(retrotab_start(table, &start));
    OK(retrotab_value(table, &start, &outcome));
    CHECK(outcome.number == 2);
    retrotab_close(table);

    CHECK(sigaction(SIGBUS, &action, NULL) == 0);
    int file = open_and_empty(arguments[1], &table);
    OK(retrotab_start(table, &start));
    FAILS(retrotab_value(table, &start, &outcome), RETROTAB_DAMAGED, "the file changed");
    FAILS(retrotab_best_move(table, &start, &move), RETROTAB_DAMAGED, "the file changed");
    FAILS(retrotab_verify(table), RETROTAB_DAMAGED, "the file changed");
    FAILS(retrotab_values(table, &start, 1, &outcome, &done), RETROTAB_DAMAGED, "the file changed");
    CHECK(done == 0);
    FAILS(retrotab_moves(table, &start, &move, 1, &done), RETROTAB_DAMAGED, "the file changed");
    retrotab_close(table);

    const volatile char *own = mmap(NULL, 1, PROT_READ, MAP_SHARED, file, 0);
    CHECK(own != MAP_FAILED);
    if (sigsetjmp(after_fault, 1) == 0)
        return EXIT_FAILURE + *own;
    return EXIT_SUCCESS;
}
