/* sequence LIBRARY LIST: compiles shaders one after another through a libdxcompiler, as an engine
 * does: with a new compiler for each, and the default include handler. A line of the list holds the
 * arguments of one, in ASCII and separated by tabs, with its file last. */
#include "programs/dxcompiler/interfaces.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_LINE = 1 << 14, MOST_ARGUMENTS = 1 << 10 };

#define BYTE(number, index) (uint8_t)((uint64_t)(number) >> (8 * (index)))

static const Guid guids[] = {
#define GUID(name, a, b, c, d, e)                                                         \
    {a,                                                                                   \
     b,                                                                                   \
     c,                                                                                   \
     {BYTE(d, 1), BYTE(d, 0), BYTE(e, 5), BYTE(e, 4), BYTE(e, 3), BYTE(e, 2), BYTE(e, 1), \
      BYTE(e, 0)}},
#include "programs/dxcompiler/guids.def"
#undef GUID
};

static void must(HResult status)
{
    if (status < 0)
        exit(1);
}

static void compile(CreateInstance *create, const WideString *arguments, uint32_t count)
{
    ComInterface *utils, *compiler, *handler, *source, *result;
    must(create(&guids[CLASS_UTILS], &guids[ID_UTILS], (void **)&utils));
    must(create(&guids[CLASS_COMPILER], &guids[ID_COMPILER_3], (void **)&compiler));
    must(utils->utils->make_handler(utils, &handler));
    must(utils->utils->load_file(utils, arguments[count - 1], NULL, &source));
    DxcBuffer text = {source->blob->bytes(source), source->blob->size(source), CODE_PAGE_UTF8};
    must(compiler->compiler3->compile(compiler, &text, arguments, count, handler, &guids[ID_RESULT],
                                      (void **)&result));
    HResult status;
    must(((const ResultMethods *)result->unknown)->status(result, &status));
    must(status);

    ComInterface *held[] = {result, source, handler, compiler, utils};
    for (uint32_t i = 0; i < COUNT_OF(held); i++)
        held[i]->unknown->release(held[i]);
}

int main(int argc, char **argv)
{
    void *library = argc == 3 ? dlopen(argv[1], RTLD_NOW) : NULL;
    void *symbol = library ? dlsym(library, "DxcCreateInstance") : NULL;
    FILE *list = symbol ? fopen(argv[2], "r") : NULL;
    if (!list)
        return 2;
    CreateInstance *create;
    memcpy((void *)&create, (const void *)&symbol, sizeof create);

    static wchar_t line[LONGEST_LINE];
    while (fgetws(line, LONGEST_LINE, list)) {
        WideString arguments[MOST_ARGUMENTS];
        uint32_t count = 0;
        for (wchar_t *rest, *word = wcstok(line, L"\t\n", &rest); word && count < MOST_ARGUMENTS;
             word = wcstok(NULL, L"\t\n", &rest))
            arguments[count++] = word;
        if (count)
            compile(create, arguments, count);
    }
    return fclose(list);
}
