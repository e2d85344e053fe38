/* dxcompiler LIBRARY LIST: compiles shaders one after another through a libdxcompiler, as an engine
 * does: with a new compiler for each, and the default include handler. */
#include "../../Test/dxcompiler/com.h"

enum { LONGEST_LINE = 1 << 14, MOST_ARGUMENTS = 1 << 10 };

static HRESULT (*create_instance)(const GUID *class, const GUID *id, Com **result);

static void require(HRESULT status, Wide path)
{
    if (status < 0) {
        fprintf(stderr, "%ls: failed with status 0x%08x\n", path, (unsigned)status);
        exit(1);
    }
}

static void compile(const Wide *arguments, size_t count)
{
    Wide path = arguments[count - 1];
    Com *utils, *compiler, *handler, *source, *result;
    require(create_instance(CLSID_UTILS, I_UTILS, &utils), path);
    require(create_instance(CLSID_COMPILER, I_COMPILER_3, &compiler), path);
    require(STATUS(utils, UTILS_HANDLER, &handler), path);
    require(STATUS(utils, UTILS_LOAD, path, NULL, &source), path);

    DxcBuffer text = {(const void *)CALL(source, BLOB_POINTER), CALL(source, BLOB_SIZE), UTF8};
    require(STATUS(compiler, COMPILE, &text, arguments, count, handler, I_RESULT, &result), path);
    HRESULT status = E_FAIL;
    CALL(result, GET_STATUS, &status);
    require(status, path);

    Com *held[] = {result, source, handler, compiler, utils};
    for (size_t i = 0; i < sizeof held / sizeof *held; i++)
        CALL(held[i], RELEASE);
}

int main(int argc, char **argv)
{
    void *library = argc == 3 ? dlopen(argv[1], RTLD_NOW) : NULL;
    void *symbol = library ? dlsym(library, "DxcCreateInstance") : NULL;
    FILE *list = symbol ? fopen(argv[2], "r") : NULL;
    if (!list) {
        fputs("dxcompiler: cannot open the library or the list\n", stderr);
        return 2;
    }
    memcpy((void *)&create_instance, (const void *)&symbol, sizeof create_instance);

    static wchar_t line[LONGEST_LINE];
    while (fgetws(line, LONGEST_LINE, list)) {
        Wide arguments[MOST_ARGUMENTS];
        size_t count = 0;
        for (wchar_t *rest, *word = wcstok(line, L"\t\n", &rest); word && count < MOST_ARGUMENTS;
             word = wcstok(NULL, L"\t\n", &rest))
            arguments[count++] = word;
        if (count)
            compile(arguments, count);
    }
    return fclose(list);
}
