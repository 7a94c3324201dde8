// in_process RUNS FILE: the best seconds that each library takes from a parsed module to SPIR-V.
// It is C++ because the translator's interface is. Both use the translator's LLVM.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <llvm-c/Core.h>
#include <llvm-c/IRReader.h>
#include <spvllc/spvllc.h>
#include <sstream>
#include <string>

namespace llvm
{
class Module;
bool writeSpirv(Module *, std::ostream &, std::string &);
} // namespace llvm

template <bool is_verified> static bool with_spvllc(LLVMModuleRef module)
{
    SpvllcInput input = {};
    SpvllcOutput output;

    input.module = module;
    input.is_verified = is_verified;
    bool done = spvllc_compile(&input, nullptr, &output) == SPVLLC_OK;
    spvllc_free_output(&output);
    return done;
}

static bool with_translator(LLVMModuleRef module)
{
    std::ostringstream output;
    std::string error;

    return llvm::writeSpirv(reinterpret_cast<llvm::Module *>(module), output, error);
}

// The translator changes its module, so each run parses one of its own.
static double seconds(bool (*compile)(LLVMModuleRef), const char *path)
{
    LLVMContextRef context = LLVMContextCreate();
    LLVMMemoryBufferRef file;
    LLVMModuleRef module;
    char *message;

    if (LLVMCreateMemoryBufferWithContentsOfFile(path, &file, &message) ||
        LLVMParseIRInContext2(context, file, &module, &message))
        std::exit(1);
    auto start = std::chrono::steady_clock::now();
    if (!compile(module))
        std::exit(1);
    std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    LLVMContextDispose(context);
    LLVMDisposeMemoryBuffer(file);
    return taken.count();
}

static double best_of(int runs, bool (*compile)(LLVMModuleRef), const char *path)
{
    double best = seconds(compile, path);

    while (--runs > 0)
        best = std::min(best, seconds(compile, path));
    return best;
}

int main(int argc, char **argv)
{
    if (argc != 3)
        return 2;
    int runs = std::stoi(argv[1]);
    for (auto compile : {with_spvllc<true>, with_spvllc<false>, with_translator})
        std::printf("%.9f\n", best_of(runs, compile, argv[2]));
}
