#include "emit/requirements.h"

void declare_version(Requirements *r, Version version, const char *user)
{
    if (version > r->target->max_version)
        fail(r->arena->failure, "%s needs SPIR-V 1.%d, and the target has 1.%d; %s", user,
             version - VERSION_FIRST, r->target->max_version - VERSION_FIRST,
             r->target->environment && r->target->opencl_version < 30
                 ? "choose a later --target-env"
                 : "raise --spirv-max-version");
    r->version = MAX(r->version, version);
}

void declare_extension(Requirements *r, Extension extension, const char *user)
{
    if (r->extended[extension])
        return;
    require_extension(r->target, extension, user, r->arena->failure);
    r->extended[extension] = true;
    append_with_string(r->arena, &r->extensions, SpvOpExtension, nullptr, 0,
                       extension_names[extension], nullptr, 0);
}

/* The core version is preferred to an extension. */
static void declare_provider(Requirements *r, const Needs *needs, const char *user)
{
    if (needs->version > r->target->max_version && needs->extension_count) {
        Extension allowed = enabling_extension(r->target, needs);
        declare_extension(r, allowed == EXTENSION_COUNT ? needs->extensions[0] : allowed, user);
    } else if (needs->version != VERSION_NEVER) {
        declare_version(r, needs->version, user);
    }
}

static bool is_declared(const Requirements *r, SpvCapability capability)
{
    return r->declared[capability / 8] >> capability % 8 & 1;
}

static void imply_capability(Requirements *r, SpvCapability capability, const char *user)
{
    const Target *target = r->target;
    const Token *token = find_enumerant(KIND_Capability, capability);

    if (!token)
        fail(r->arena->failure, "%s needs capability %u, which is unknown", user, capability);
    if (target_lacks(target, capability))
        fail(r->arena->failure, "%s needs the %s capability, which the target%s%s lacks", user,
             token->name, target->environment ? " " : "",
             target->environment ? target->environment : "");
    declare_provider(r, &token->needs, user);
    r->declared[capability / 8] |= (uint8_t)(1U << capability % 8);
    for (unsigned i = 0; i < token->needs.capability_count; i++)
        imply_capability(r, token->needs.capabilities[i], user);
}

void declare_capability(Requirements *r, SpvCapability capability, const char *user)
{
    if (capability < CAPABILITY_LIMIT && is_declared(r, capability))
        return;
    imply_capability(r, capability, user);
    append_instruction(r->arena, &r->capabilities, SpvOpCapability, WORDS(capability));
}

/* Of the capabilities that enable a token: one that is declared already, else one that the target
 * has, else the one whose refusal is most likely to name a way out. */
static SpvCapability choose_capability(const Requirements *r, const Needs *needs)
{
    for (unsigned i = 0; i < needs->capability_count; i++)
        if (is_declared(r, needs->capabilities[i]))
            return needs->capabilities[i];
    for (unsigned i = 0; i < needs->capability_count; i++)
        if (target_has(r->target, needs->capabilities[i]))
            return needs->capabilities[i];
    for (unsigned i = 0; i < needs->capability_count; i++)
        if (!target_lacks(r->target, needs->capabilities[i]))
            return needs->capabilities[i];
    return needs->capabilities[0];
}

void declare_needs(Requirements *r, const Token *token)
{
    if (token->needs.version != VERSION_FIRST)
        declare_provider(r, &token->needs, token->name);
    if (token->needs.capability_count)
        declare_capability(r, choose_capability(r, &token->needs), token->name);
}

void declare_enumerant(Requirements *r, OperandKind kind, Word value)
{
    if (operand_kinds[kind].category == CATEGORY_ValueEnum)
        declare_needs(r, find_enumerant(kind, value));
    else if (operand_kinds[kind].category == CATEGORY_BitEnum)
        for (; value; value &= value - 1)
            declare_needs(r, find_enumerant(kind, value & -value));
}
