// warm_glslang STAGE ENTRY FILE [-DNAME=VALUE | -IFOLDER | --hlsl-enable-16bit-types]...
// Does what `glslang -D -V` does. This is C++ because glslang's C interface parses only text that
// it has preprocessed in a pass of its own, which would make glslang look slower than it is.
#include "warm.h"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>
#include <map>
#include <sstream>

namespace fs = std::filesystem;

static std::string read_file(const fs::path &path)
{
    std::ostringstream text;
    text << std::ifstream(path, std::ios::binary).rdbuf();
    std::string bytes = text.str();
    return bytes.rfind("\xEF\xBB\xBF", 0) == 0 ? bytes.substr(3) : bytes;
}

struct Includer : glslang::TShader::Includer {
    std::vector<fs::path> folders;

    static IncludeResult *open(const fs::path &path)
    {
        if (!fs::exists(path))
            return nullptr;
        auto *text = new std::string(read_file(path));
        return new IncludeResult(path.string(), text->data(), text->size(), text);
    }

    IncludeResult *includeLocal(const char *name, const char *includer, size_t) override
    {
        return open(fs::path(includer).parent_path() / name);
    }

    IncludeResult *includeSystem(const char *name, const char *, size_t) override
    {
        for (const fs::path &folder : folders) {
            if (IncludeResult *result = open(folder / name))
                return result;
        }
        return nullptr;
    }

    void releaseInclude(IncludeResult *result) override
    {
        if (result)
            delete static_cast<std::string *>(result->userData);
        delete result;
    }
};

static bool compile(int argc, char **argv)
{
    static const std::map<std::string, EShLanguage> stages = {
        {"vert", EShLangVertex},   {"tesc", EShLangTessControl}, {"tese", EShLangTessEvaluation},
        {"geom", EShLangGeometry}, {"frag", EShLangFragment},    {"comp", EShLangCompute}};
    EShLanguage stage = stages.at(argv[1]);
    int messages = EShMsgSpvRules | EShMsgVulkanRules | EShMsgReadHlsl | EShMsgHlslLegalization;
    Includer includer;
    std::string defines;
    for (int i = 4; i < argc; i++) {
        std::string flag = argv[i];
        if (flag[1] == 'I') {
            includer.folders.emplace_back(flag.substr(2));
        } else if (flag[1] == 'D') {
            std::replace(flag.begin(), flag.end(), '=', ' ');
            defines += "#define " + flag.substr(2) + "\n";
        } else if (flag == "--hlsl-enable-16bit-types") {
            messages |= EShMsgHlslEnable16BitTypes;
        }
    }

    std::string source = read_file(argv[3]);
    const char *text = source.c_str();
    glslang::TShader shader(stage);
    shader.setStringsWithLengthsAndNames(&text, nullptr, &argv[3], 1);
    shader.setPreamble(defines.c_str());
    shader.setEntryPoint(argv[2]);
    shader.setEnvInput(glslang::EShSourceHlsl, stage, glslang::EShClientVulkan, 100);
    shader.setEnvClient(glslang::EShClientVulkan, glslang::EShTargetVulkan_1_1);
    shader.setEnvTarget(glslang::EShTargetSpv, glslang::EShTargetSpv_1_3);
    glslang::TProgram program;
    program.addShader(&shader);
    if (!shader.parse(GetDefaultResources(), 100, false, EShMessages(messages), includer) ||
        !program.link(EShMessages(messages)))
        return false;

    glslang::SpvOptions options;
    options.disableOptimizer = false; // the command's default: HLSL is not legal without it
    std::vector<unsigned> words;
    glslang::GlslangToSpv(*program.getIntermediate(stage), words, &options);
    return !words.empty();
}

int main(int argc, char **argv)
{
    return argc < 4 || !glslang::InitializeProcess() ? 2 : time_warm(compile, argc, argv);
}
