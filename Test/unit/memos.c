/* A remembered use expands as it would afresh. Memos start after some hundreds of uses, so
 * each seeded tangle of macros is preprocessed with and without that many before it. */
#include "check.h"
#include "hlspv/hlspv.h"
#include "random.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { TANGLES = 1500, MACROS = 6, LINES = 30, MOST_BYTES = 1 << 15 };

typedef struct {
    uint64_t state;
    char text[MOST_BYTES];
    size_t length;
} Tangle;

/* `?` becomes the number of a macro. */
static void put(Tangle *t, const char *text)
{
    for (; *text; text++)
        t->text[t->length++] = *text == '?' ? (char)('0' + below(&t->state, MACROS)) : *text;
}

static void put_definition(Tangle *t, char number, int is_function)
{
    static const char *const parts[] = {
        " x",        " O?",           " F?",          " F?(x)",         " F?(O?)",
        " ID(O?)",   " ID(F?(1))",    " ID(ID(O?) )", " GLUE(O, ?)",    " ID(GLUE(F,?))(x)",
        " QUOTE(x)", " ID(REST(O?))", " word",        " ID(O?)ID( O?)", " FEW",
        " F?(x x)",  " F?(a x)",
    };
    static const char *const rare_parts[] = {" __LINE__", " __COUNTER__", " ID(1, 2)", " (x)"};
    char name[] = {is_function ? 'F' : 'O', number, '\0'};
    put(t, "#undef ");
    put(t, name);
    put(t, "\n#define ");
    put(t, name);
    put(t, is_function ? "(x)" : "");
    for (uint32_t count = below(&t->state, 3); count; count--) {
        put(t, below(&t->state, 30)
                   ? parts[below(&t->state, sizeof parts / sizeof *parts)]
                   : rare_parts[below(&t->state, sizeof rare_parts / sizeof *rare_parts)]);
    }
    put(t, "\n");
}

/* The command line makes FIRST either NONE or MANY. */
static void put_preamble(Tangle *t)
{
    t->length = 0;
    put(t, "#define ID(x) x\n#define GLUE(a, b) a##b\n#define RAW(x) #x\n#define QUOTE(x) RAW(x)\n"
           "#define REST(...) __VA_OPT__(some)\n#define NONE\n"
           "#define FEW NONE NONE NONE NONE NONE NONE NONE NONE NONE\n"
           "#define MORE FEW FEW FEW FEW FEW FEW FEW FEW\n"
           "#define MANY MORE MORE MORE MORE MORE MORE MORE MORE\nFIRST\n");
}

static void write_tangle(Tangle *t)
{
    static const char *const lines[] = {"O? O?\n",     "F?(a) F?(O?)\n",        "ID(F?(b))\n",
                                        "QUOTE(O?)\n", "F?(a)F?( a) F?(a b)\n", "O? (b)\n"};
    static const char *const changes[] = {"#undef word\n", "#define word 7\n", "#undef O?\n",
                                          "#define __VA_OPT__(a) a a\n"};
    put_preamble(t);
    for (int i = 0; i < 2 * MACROS; i++)
        put_definition(t, (char)('0' + i / 2), i % 2);
    for (uint32_t i = 0; i < LINES; i++) {
        if (below(&t->state, 8) == 0)
            put_definition(t, (char)('0' + below(&t->state, MACROS)), (int)below(&t->state, 2));
        put(t, below(&t->state, 10) ? lines[below(&t->state, 6)] : changes[below(&t->state, 4)]);
    }
}

static hlspv_job *run(const Tangle *t, const char *line)
{
    hlspv_job *job = hlspv_create(NULL);
    hlspv_add_command_line(job, line);
    hlspv_add_file(job, "tangle.hlsl", t->text, t->length);
    hlspv_run(job);
    return job;
}

static int are_same(hlspv_job *a, hlspv_job *b)
{
    const hlspv_output *x = hlspv_output_at(a, 0), *y = hlspv_output_at(b, 0);
    return strcmp(hlspv_messages(a), hlspv_messages(b)) == 0 &&
           (x && y ? x->size == y->size && memcmp(x->bytes, y->bytes, x->size) == 0 : x == y);
}

/* Each line has errors at a token of an argument and at one of a body, so the messages show the
 * places and the chains of macros that a memo gives. */
static void check_places(Tangle *t)
{
    enum { USES = 8 };
    put_preamble(t);
    put(t, "#define LEAF(x) x; 1 .b FEW\n#define BRANCH(x) LEAF(x) FEW\n"
           "#define TREE(x) BRANCH(x) FEW\n#define USE(x) TREE(x); ID(TREE(x));\n"
           "void main() {\n");
    for (int i = 0; i < USES; i++)
        put(t, i % 2 ? "USE(w)\nID(USE(w))\n" : "  USE(w)\n");
    put(t, "}\n");
    hlspv_job *afresh = run(t, "-T ps_6_0 -D FIRST=NONE");
    hlspv_job *recalled = run(t, "-T ps_6_0 -D FIRST=MANY");
    CHECK(strstr(hlspv_messages(afresh), "#define LEAF"));
    CHECK(are_same(afresh, recalled));
    hlspv_destroy(afresh);
    hlspv_destroy(recalled);
}

/* In a directive, all the tokens that SUM gives have one place. In the lines before, each has its
 * own. */
static void check_shared_places(Tangle *t)
{
    put_preamble(t);
    put(t, "#define COSTLY(x) x FEW\n#define USE(x) ID(COSTLY(x))\n#define SUM 1 + 2\n"
           "USE(1 + 2) USE(1 + 2) USE(1 + 2) USE(1 + 2)\n"
           "#if USE(SUM) != 3\n#error\n#endif\n");
    hlspv_job *afresh = run(t, "-P -Fi out.i -D FIRST=NONE");
    hlspv_job *recalled = run(t, "-P -Fi out.i -D FIRST=MANY");
    CHECK(hlspv_output_at(afresh, 0) && are_same(afresh, recalled));
    hlspv_destroy(afresh);
    hlspv_destroy(recalled);
}

/* An argument is the number of tangles, for a longer search. */
int main(int argc, char **argv)
{
    static Tangle tangle;
    unsigned long count = argc > 1 ? strtoul(argv[1], NULL, 10) : TANGLES, printed = 0;
    for (unsigned long i = 0; i < count; i++) {
        write_tangle(&tangle);
        hlspv_job *afresh = run(&tangle, "-T ps_6_0 -P -Fi out.i -D FIRST=NONE");
        hlspv_job *recalled = run(&tangle, "-T ps_6_0 -P -Fi out.i -D FIRST=MANY");
        CHECK(are_same(afresh, recalled));
        printed += hlspv_output_at(afresh, 0) != NULL;
        hlspv_destroy(afresh);
        hlspv_destroy(recalled);
    }
    CHECK(printed > count / 2);
    check_places(&tangle);
    check_shared_places(&tangle);
    return check_status();
}
