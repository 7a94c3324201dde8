/* Disassembles the embedded module. */
#include "fill.h"

#include <spvllc/spvllc.h>
#include <stdio.h>

int main(void)
{
    SpvllcInput input = {.data = fill_spv, .size = sizeof fill_spv};
    SpvllcOutput text;

    if (spvllc_rewrite(&input, &(SpvllcOptions){.format = SPVLLC_TEXT}, &text) != SPVLLC_OK)
        return 1;
    fwrite(text.data, 1, text.size, stdout);
    spvllc_free_output(&text);
    return 0;
}
