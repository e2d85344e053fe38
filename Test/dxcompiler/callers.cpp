// The calls of nine programs, written against DXC's own dxcapi.h. It runs in a folder that
// shaders.py has filled, and each module must be the command's, which is in expected.spv.

#include <dxc/dxcapi.h>

#include "../unit/check.h"

#include <atomic>
#include <fstream>
#include <iterator>
#include <string>
#include <thread>
#include <vector>

namespace
{

std::string read_file(const char *path)
{
    std::ifstream file(path, std::ios::binary);
    return {std::istreambuf_iterator<char>(file), {}};
}

const std::string source = read_file("source.hlsl"), expected = read_file("expected.spv");
const DxcBuffer buffer = {source.data(), source.size(), DXC_CP_ACP};
const LPCWSTR name = L"dir/ä🙂.hlsl";
const DxcDefine gain = {L"GAIN", L"2"};
std::vector<LPCWSTR> flags = {L"-spirv", L"-I", L"inc", L"-fspv-debug=vulkan-with-source"};
std::vector<LPCWSTR> arguments = {name,  L"-T",    L"ps_6_0",
                                  L"-E", L"shade", L"-spirv",
                                  L"-I", L"inc",   L"-fspv-debug=vulkan-with-source",
                                  L"-D", L"GAIN=2"};

template <class Interface> CComPtr<Interface> create(REFCLSID id)
{
    CComPtr<Interface> object;
    CHECK(DxcCreateInstance(id, IID_PPV_ARGS(&object)) == S_OK);
    return object;
}

std::string contents(IDxcBlob *blob)
{
    return {static_cast<const char *>(blob->GetBufferPointer()), blob->GetBufferSize()};
}

bool has_module(IDxcOperationResult *result)
{
    HRESULT status = E_FAIL;
    CComPtr<IDxcBlob> code;
    return result->GetStatus(&status) == S_OK && status == S_OK &&
           result->GetResult(&code) == S_OK && contents(code) == expected;
}

CComPtr<IDxcResult> compile(IDxcCompiler3 *compiler, const DxcBuffer &text,
                            std::vector<LPCWSTR> words, IDxcIncludeHandler *handler)
{
    CComPtr<IDxcResult> result;
    compiler->Compile(&text, words.data(), words.size(), handler, IID_PPV_ARGS(&result));
    return result;
}

// Reads a file itself, without the "./", and hands over a copy.
struct Handler : IDxcIncludeHandler {
    CComPtr<IDxcLibrary> library = create<IDxcLibrary>(CLSID_DxcLibrary);
    CComPtr<IDxcIncludeHandler> wrapped;
    std::atomic<ULONG> references{1};

    HRESULT QueryInterface(REFIID, void **) override
    {
        return E_NOINTERFACE;
    }
    ULONG AddRef() override
    {
        return ++references;
    }
    ULONG Release() override
    {
        return --references;
    }

    HRESULT LoadSource(LPCWSTR path, IDxcBlob **blob) override
    {
        if (wrapped)
            return wrapped->LoadSource(path, blob);
        std::string text = read_file(std::string(path + 2, path + wcslen(path)).c_str());
        IDxcBlobEncoding *copy = nullptr;
        HRESULT status = text.empty() ? E_FAIL
                                      : library->CreateBlobWithEncodingOnHeapCopy(
                                            text.data(), text.size(), DXC_CP_UTF8, &copy);
        *blob = copy;
        return status;
    }
};

void sdl_shadercross_and_vortice()
{
    CComPtr<IDxcIncludeHandler> handler;
    CHECK(create<IDxcUtils>(CLSID_DxcUtils)->CreateDefaultIncludeHandler(&handler) == S_OK);
    DxcBuffer with_zero = {source.c_str(), source.size() + 1, 0};
    auto result = compile(create<IDxcCompiler3>(CLSID_DxcCompiler), with_zero, arguments, handler);
    CComPtr<IDxcBlob> code;
    CComPtr<IDxcBlobUtf8> errors;
    CHECK(result->GetOutput(DXC_OUT_OBJECT, IID_PPV_ARGS(&code), nullptr) == S_OK &&
          contents(code) == expected);
    CHECK(result->GetOutput(DXC_OUT_ERRORS, IID_PPV_ARGS(&errors), nullptr) == S_OK &&
          errors->GetBufferSize() == 0);
}

void wicked_engine()
{
    auto compiler = create<IDxcCompiler3>(CLSID_DxcCompiler);
    CComPtr<IDxcVersionInfo2> version;
    UINT32 major = 0, minor = 0, commits = 0;
    char *hash = nullptr;
    CHECK(compiler->QueryInterface(&version) == S_OK &&
          version->GetVersion(&major, &minor) == S_OK);
    CHECK(major == 1 && minor == 9 && version->GetCommitInfo(&commits, &hash) == S_OK);
    CoTaskMemFree(hash);

    Handler handler;
    CHECK(create<IDxcUtils>(CLSID_DxcUtils)->CreateDefaultIncludeHandler(&handler.wrapped) == S_OK);
    std::atomic<int> passed{0};
    std::vector<std::thread> threads;
    for (int i = 0; i < 6; i++) {
        threads.emplace_back([&] {
            for (int run = 0; run < 10; run++)
                passed += has_module(compile(compiler, buffer, arguments, &handler));
        });
    }
    for (std::thread &thread : threads)
        thread.join();
    CHECK(passed == 60 && handler.references == 1);
}

void vulkan_guide()
{
    CHECK(create<IDxcLibrary>(CLSID_DxcLibrary));
    UINT32 code_page = DXC_CP_ACP;
    CComPtr<IDxcBlobEncoding> text, errors;
    CHECK(create<IDxcUtils>(CLSID_DxcUtils)->LoadFile(name, &code_page, &text) == S_OK);
    DxcBuffer loaded = {text->GetBufferPointer(), text->GetBufferSize(), DXC_CP_ACP};
    auto result = compile(create<IDxcCompiler3>(CLSID_DxcCompiler), loaded, arguments, nullptr);
    HRESULT status = S_OK;
    CHECK(result->GetStatus(&status) == S_OK && status == E_FAIL &&
          result->GetErrorBuffer(&errors) == S_OK);
    CHECK(strstr(static_cast<const char *>(errors->GetBufferPointer()), "'a.h'"));
}

void nabla()
{
    auto utils = create<IDxcUtils>(CLSID_DxcUtils);
    CComPtr<IDxcBlobEncoding> text;
    CComPtr<IDxcCompilerArgs> list;
    CHECK(utils->CreateBlob(source.data(), source.size(), DXC_CP_UTF8, &text) == S_OK);
    CHECK(utils->BuildArguments(name, L"shade", L"ps_6_0", flags.data(), flags.size(), &gain, 1,
                                &list) == S_OK);
    LPCSTR more[] = {"-HV", "202x", "-P"};
    CHECK(list->AddArgumentsUTF8(more, 3) == S_OK);
    Handler handler;
    auto result =
        compile(create<IDxcCompiler3>(CLSID_DxcCompiler),
                {text->GetBufferPointer(), text->GetBufferSize(), 0},
                {list->GetArguments(), list->GetArguments() + list->GetCount()}, &handler);
    CComPtr<IDxcBlobUtf8> hlsl;
    CHECK(result->PrimaryOutput() == DXC_OUT_HLSL &&
          result->GetOutput(DXC_OUT_HLSL, IID_PPV_ARGS(&hlsl), nullptr) == S_OK);
    CHECK(strstr(hlsl->GetStringPointer(), "shade") &&
          !strstr(hlsl->GetStringPointer(), "is_dxil"));
}

void xenos_recomp()
{
    auto compiler = create<IDxcCompiler3>(CLSID_DxcCompiler);
    auto result = compile(compiler, buffer, {L"-T ps_6_0", L"-HV 2021", L"-spirv"}, nullptr);
    CComPtr<IDxcBlobUtf8> errors;
    CHECK(result->HasOutput(DXC_OUT_ERRORS) && !result->HasOutput(DXC_OUT_PDB));
    CHECK(result->GetOutput(DXC_OUT_ERRORS, IID_PPV_ARGS(&errors), nullptr) == S_OK);
    CHECK(strstr(errors->GetStringPointer(), "hlsl.hlsl:1:10: error"));
    Handler handler;
    CHECK(has_module(compile(compiler, buffer,
                             {name, L"-T ps_6_0", L"-E shade", L"-spirv", L"-I", L"inc",
                              L"-fspv-debug=vulkan-with-source", L"-D", L"GAIN=2"},
                             &handler)));
}

void diligent_core_and_shader_conductor()
{
    auto compiler = create<IDxcCompiler>(CLSID_DxcCompiler);
    CHECK(create<IDxcContainerReflection>(CLSID_DxcContainerReflection)->Load(nullptr) ==
          E_NOTIMPL);
    CComPtr<IDxcVersionInfo> version;
    UINT32 version_flags = 1;
    CHECK(create<IDxcValidator>(CLSID_DxcValidator)->QueryInterface(&version) == S_OK);
    CHECK(version->GetFlags(&version_flags) == S_OK && version_flags == DxcVersionInfoFlags_None);

    Handler handler;
    CComPtr<IDxcBlobEncoding> text;
    CHECK(handler.library->CreateBlobWithEncodingFromPinned(source.data(), source.size(),
                                                            DXC_CP_UTF8, &text) == S_OK);
    for (int minor = 0; minor <= 11; minor++) {
        std::wstring profile = L"ps_6_" + std::to_wstring(minor);
        CComPtr<IDxcOperationResult> result;
        CComPtr<IDxcBlobEncoding> errors, utf8;
        HRESULT status = S_OK;
        CHECK(compiler->Compile(text, name, L"shade", profile.c_str(), flags.data(), flags.size(),
                                &gain, 1, &handler, &result) == S_OK);
        CHECK(result->GetStatus(&status) == S_OK && FAILED(status) == (minor == 11));
        CHECK(result->GetErrorBuffer(&errors) == S_OK &&
              handler.library->GetBlobAsUtf8(errors, &utf8) == S_OK);
        CHECK((utf8->GetBufferSize() > 0) == (minor == 11) && has_module(result) == (minor == 0));
    }
}

void hassle_rs()
{
    auto compiler = create<IDxcCompiler2>(CLSID_DxcCompiler);
    Handler handler;
    CComPtr<IDxcBlobEncoding> text, errors;
    CComPtr<IDxcOperationResult> compiled, preprocessed;
    CComPtr<IDxcBlob> debug, hlsl;
    LPWSTR debug_name = nullptr;
    CHECK(handler.library->CreateBlobWithEncodingFromPinned(source.data(), source.size(),
                                                            DXC_CP_UTF8, &text) == S_OK);
    CHECK(compiler->CompileWithDebug(text, name, L"shade", L"ps_6_0", flags.data(), flags.size(),
                                     &gain, 1, &handler, &compiled, &debug_name, &debug) == S_OK);
    CHECK(has_module(compiled));
    CHECK(compiler->Preprocess(text, name, flags.data(), flags.size(), &gain, 1, &handler,
                               &preprocessed) == S_OK);
    CHECK(preprocessed->GetResult(&hlsl) == S_OK &&
          contents(hlsl).find("shade") != std::string::npos);
    BOOL is_known = false;
    UINT32 code_page = 0;
    CHECK(compiled->GetErrorBuffer(&errors) == S_OK &&
          errors->GetEncoding(&is_known, &code_page) == S_OK);
    CHECK(is_known && code_page == DXC_CP_UTF8 && handler.references == 1);
}

} // namespace

int main()
{
    sdl_shadercross_and_vortice();
    wicked_engine();
    vulkan_guide();
    nabla();
    xenos_recomp();
    diligent_core_and_shader_conductor();
    hassle_rs();
    return check_status();
}
