/* Reads the list of tests out of a module that the compiler has just made. The runner
 * reads the whole of what it is given, so each test is loaded without the others' functions. */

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
    OP_FUNCTION = 54,
    OP_FUNCTION_END = 56,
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

/* `number_by_id` has one more than the index of each function's test, or zero. */
static void note_test(TestModule *module, const uint32_t *word, size_t *number_by_id)
{
    uint32_t op = *word & 0xFFFF;
    if (op == OP_ENTRY_POINT) {
        module->tests = grow_array(module->tests, module->count, sizeof *module->tests);
        module->tests[module->count] = test_named((const char *)&word[3]);
        number_by_id[word[2]] = ++module->count;
    } else if (op == OP_EXECUTION_MODE && word[2] == MODE_LOCAL_SIZE && module->tests) {
        module->tests[number_by_id[word[1]] - 1].is_group = word[3] > 1;
    }
}

TestModule test_module_read(const hlspv_module *module)
{
    const uint32_t *words = module->words, *end = words + module->word_count;
    size_t *number_by_id = must_allocate_zeros(words[ID_BOUND], sizeof *number_by_id);
    TestModule result = {.words = must_allocate_zeros(module->word_count, sizeof *words),
                         .shared_length = HEADER_WORDS};
    memcpy(result.words, words, HEADER_WORDS * sizeof *words);
    TestEntry *inside = NULL;
    for (const uint32_t *word = words + HEADER_WORDS; word < end; word += *word >> 16) {
        uint32_t op = *word & 0xFFFF, length = *word >> 16;
        note_test(&result, word, number_by_id);
        if (op == OP_FUNCTION && number_by_id[word[2]] && result.tests) {
            inside = &result.tests[number_by_id[word[2]] - 1];
            inside->function = word;
        }
        if (inside) {
            inside->function_length += length;
        } else {
            memcpy(result.words + result.shared_length, word, length * sizeof *word);
            result.shared_length += length;
        }
        inside = op == OP_FUNCTION_END ? NULL : inside;
    }
    free(number_by_id);
    return result;
}

size_t test_module_choose(TestModule *module, const TestEntry *test)
{
    memcpy(module->words + module->shared_length, test->function,
           test->function_length * sizeof *test->function);
    return module->shared_length + test->function_length;
}

void test_module_free(TestModule *module)
{
    for (size_t i = 0; i < module->count; i++)
        free(module->tests[i].name);
    free(module->tests);
    free(module->words);
}
