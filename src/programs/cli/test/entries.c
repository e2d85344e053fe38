/* Reads the list of tests out of a module that the compiler has just made. */

#include "base/test_report.h"
#include "programs/cli/test/test.h"

#include <stdlib.h>
#include <string.h>

/* SPIR-V's numbers. */
enum {
    ID_BOUND = 3,
    HEADER_WORDS = 5,
    OP_ENTRY_POINT = 15,
    OP_EXECUTION_MODE = 16,
    MODE_LOCAL_SIZE = 17,
};

static TestEntry test_named(const char *entry)
{
    const char *mark = strstr(entry, TEST_FILE_MARK), *prefix = strstr(entry, TEST_PREFIX);
    bool has_prefix = prefix && prefix < mark;
    const char *own = has_prefix ? prefix + strlen(TEST_PREFIX) : entry;
    char *name = format_new("%.*s%.*s", has_prefix ? (int)(prefix - entry) : 0, entry,
                            (int)(mark - own), own);
    return (TestEntry){entry, mark + strlen(TEST_FILE_MARK), name, .is_group = true};
}

TestEntry *test_entries(const hlspv_module *module, size_t *count)
{
    size_t *index_by_id = must_allocate_zeros(module->words[ID_BOUND], sizeof *index_by_id);
    TestEntry *tests = NULL;
    *count = 0;
    const uint32_t *end = module->words + module->word_count;
    for (const uint32_t *word = module->words + HEADER_WORDS; word < end; word += *word >> 16) {
        uint32_t op = *word & 0xFFFF;
        if (op == OP_ENTRY_POINT) {
            tests = grow_array(tests, *count, sizeof *tests);
            tests[*count] = test_named((const char *)&word[3]);
            index_by_id[word[2]] = (*count)++;
        } else if (tests && op == OP_EXECUTION_MODE && word[2] == MODE_LOCAL_SIZE) {
            tests[index_by_id[word[1]]].is_group = word[3] > 1;
        }
    }
    free(index_by_id);
    return tests;
}
