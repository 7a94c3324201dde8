#include "input/text.h"

#include "support/arena.h"

[[noreturn]] static void fail_too_deep(const char *text, const char *place, const char *name,
                                       Failure *failure)
{
    unsigned line = 1;

    for (; text < place; text++)
        line += *text == '\n';
    set_failure_location(failure, name, strlen(name), line, 0);
    fail(failure, "brackets are nested too deeply; the limit is %d levels", MAX_BRACKET_DEPTH);
}

void prepare_text(char *text, size_t size, const char *name, Failure *failure)
{
    static const char old_name[] = "(cc: DW_CC_LLVM_OpenCLKernel";
    static const char new_name[] = "(cc: DW_CC_LLVM_DeviceKernel";
    static const bool matters[256] = {[0] = 1,   ['"'] = 1, [';'] = 1, ['/'] = 1,
                                      ['('] = 1, [')'] = 1, ['['] = 1, [']'] = 1,
                                      ['{'] = 1, ['}'] = 1, ['<'] = 1, ['>'] = 1};
    const char *end = text + size;
    unsigned depth = 0;

    for (char *c = text; c && c < end; c += c != nullptr) {
        while (!matters[(unsigned char)*c])
            c++;
        switch (*c) {
        case '\0': break;
        case '"': c = memchr(c + 1, '"', (size_t)(end - c)); break;
        case ';': c += strcspn(c, "\r\n"); break;
        case '/':
            if (c[1] == '*' && (c = strstr(c + 2, "*/")))
                c++;
            break;
        case ')':
        case ']':
        case '}':
        case '>': depth -= depth > 0; break;
        default:
            if (++depth > MAX_BRACKET_DEPTH)
                fail_too_deep(text, c, name, failure);
            if (c[1] == 'c' && starts_with(c, old_name))
                memcpy(c, new_name, sizeof new_name - 1);
        }
    }
}

static bool has_line_starting(const char *text, const char *const *words)
{
    for (const char *line = text; *line; line += strcspn(line, "\n")) {
        line += strspn(line, " \t\r\n");
        for (const char *const *word = words; *word; word++)
            if (starts_with(line, *word))
                return true;
    }
    return false;
}

void refuse_other_formats(const char *text, size_t size, Failure *failure)
{
    static const char *const ir[] = {"define ", "declare ", "target ", "source_filename", nullptr};
    static const char *const assembly[] = {"OpCapability ", "OpMemoryModel ", nullptr};
    static const char *const source[] = {"#",       "//",   "kernel ", "__kernel ", "__global__",
                                         "void ",   "int ", "float",   "typedef ",  "struct ",
                                         "static ", "[num", nullptr};

    if (starts_with(text, "\x03\x02\x23\x07") || starts_with(text, "\x07\x23\x02\x03"))
        fail(failure, "the file is SPIR-V, not LLVM IR; -r translates it to IR");
    if (starts_with(text, "\xFF\xFE") || starts_with(text, "\xFE\xFF") ||
        (size >= 4 && !text[0] != !text[1] && !text[0] == !text[2] && !text[1] == !text[3]))
        fail(failure, "the file is UTF-16; save it as UTF-8");
    if (starts_with(text, "__CLANG_OFFLOAD_BUNDLE__"))
        fail(failure, "the file is an offload bundle; unpack it with clang-offload-bundler");
    if (starts_with(text, "\177ELF"))
        fail(failure, "the file is an object file, not LLVM IR; compile with -emit-llvm");
    if (has_line_starting(text, ir))
        return;
    if (strlen(text) < size)
        fail(failure, "the file is binary, and not LLVM bitcode");
    if (has_line_starting(text, assembly))
        fail(failure, "the file is SPIR-V assembly, not LLVM IR; spirv-as assembles it");
    if (has_line_starting(text, source))
        fail(failure, "the file is source code, not LLVM IR; compile it with clang -emit-llvm, or "
                      "give the spvllc command a name that ends in .cl, .clcpp or .hlsl");
}
