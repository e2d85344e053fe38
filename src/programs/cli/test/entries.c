/* Reads what a test is from the module that the compiler has just made of it. */

#include "base/test_report.h"
#include "programs/cli/test/test.h"

#include <string.h>

/* SPIR-V's numbers. */
enum { HEADER_WORDS = 5, OP_EXECUTION_MODE = 16, MODE_LOCAL_SIZE = 17 };

static bool has_one_thread(const hlspv_module *module)
{
    const uint32_t *end = module->words + module->word_count;
    for (const uint32_t *word = module->words + HEADER_WORDS; word < end; word += *word >> 16) {
        if ((*word & 0xFFFF) == OP_EXECUTION_MODE && word[2] == MODE_LOCAL_SIZE)
            return word[3] == 1;
    }
    return false;
}

TestEntry test_entry_read(const hlspv_module *module)
{
    const char *entry = module->entry;
    const char *mark = strstr(entry, TEST_FILE_MARK), *prefix = strstr(entry, TEST_PREFIX);
    bool has_prefix = prefix && prefix < mark;
    const char *own = has_prefix ? prefix + strlen(TEST_PREFIX) : entry;
    char *name = format_new("%.*s%.*s", has_prefix ? (int)(prefix - entry) : 0, entry,
                            (int)(mark - own), own);
    return (TestEntry){module, mark + strlen(TEST_FILE_MARK), name, !has_one_thread(module)};
}
