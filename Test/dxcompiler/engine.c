/* An engine that keeps its shaders where the compiler cannot see them:
 *
 *     engine LIBRARY THREADS ARCHIVE SOURCE OUTPUT ARGUMENTS...
 *
 * It reads SOURCE itself, and answers each include from the folder ARCHIVE. Thread N adds
 * -DTHREAD=N%4 to the arguments, and writes its module to OUTPUT followed by N. */

#include "com.h"

#ifndef _WIN32
#include <pthread.h>
#endif

enum { MOST = 64, LONGEST = 1024, FIRST_ARGUMENT = 6 };

static Com *compiler, *utils;
static wchar_t words[MOST][LONGEST];
static int word_count;
static char **given;

static Com *load(Wide path)
{
    Com *blob = NULL;
    CALL(utils, UTILS_LOAD, path, NULL, &blob);
    return blob;
}

static HRESULT load_source(Com *self, Wide path, Com **blob)
{
    wchar_t whole[2 * LONGEST];
    (void)self;
    swprintf(whole, sizeof whole / sizeof *whole, L"%ls/%ls", words[3], path);
    *blob = load(whole);
    return S_OK;
}

static Word count_references(Com *self)
{
    (void)self;
    return 1;
}

static void save(Com *module, int thread)
{
    char path[LONGEST];
    snprintf(path, sizeof path, "%s%d", given[5], thread);
    FILE *file = fopen(path, "wb");
    if (!file)
        abort();
    fwrite((void *)CALL(module, BLOB_POINTER), 1, CALL(module, BLOB_SIZE), file);
    fclose(file);
}

static void *compile(void *number)
{
    static const Slot slots[] = {[ADD_REF] = (Slot)count_references,
                                 [RELEASE] = (Slot)count_references,
                                 [LOAD_SOURCE] = (Slot)load_source};
    static const Wide macros[] = {L"-DTHREAD=0", L"-DTHREAD=1", L"-DTHREAD=2", L"-DTHREAD=3"};
    int thread = *(int *)number, count = 0;
    Wide arguments[MOST];
    for (int i = FIRST_ARGUMENT; i < word_count; i++)
        arguments[count++] = words[i];
    arguments[count++] = macros[thread % 4];

    Com handler = {slots}, *text = load(words[4]), *result = NULL, *module = NULL;
    DxcBuffer source = {(void *)CALL(text, BLOB_POINTER), CALL(text, BLOB_SIZE), 0};
    if (STATUS(compiler, COMPILE, &source, arguments, count, &handler, I_RESULT, &result) != S_OK)
        abort();
    CALL(result, GET_RESULT, &module);
    if (module) {
        save(module, thread);
        CALL(module, RELEASE);
    }
    CALL(result, RELEASE);
    CALL(text, RELEASE);
    return NULL;
}

static void start(const char *library)
{
    HRESULT (*create)(const GUID *class, const GUID *id, Com **result);
#ifdef _WIN32
    FARPROC symbol = GetProcAddress(LoadLibraryA(library), "DxcCreateInstance");
#else
    void *symbol = dlsym(dlopen(library, RTLD_NOW), "DxcCreateInstance");
#endif
    memcpy((void *)&create, (const void *)&symbol, sizeof create);
    create(CLSID_COMPILER, I_COMPILER_3, &compiler);
    create(CLSID_UTILS, I_UTILS, &utils);
}

int main(int count, char **arguments)
{
    given = arguments;
    for (; word_count < count; word_count++)
        mbstowcs(words[word_count], arguments[word_count], LONGEST - 1);
    start(arguments[1]);
    int numbers[MOST], thread_count = (int)strtol(arguments[2], NULL, 10);
    for (int i = 0; i < thread_count; i++)
        numbers[i] = i;
#ifdef _WIN32
    for (int i = 0; i < thread_count; i++)
        compile(&numbers[i]);
#else
    pthread_t threads[MOST];
    for (int i = 0; i < thread_count; i++)
        pthread_create(&threads[i], NULL, compile, &numbers[i]);
    for (int i = 0; i < thread_count; i++)
        pthread_join(threads[i], NULL);
#endif
    CALL(compiler, RELEASE);
    CALL(utils, RELEASE);
    return 0;
}
