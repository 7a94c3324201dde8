/* The options of options.def, applied to a Command. */
#pragma once

#include "command.h"

/* Takes the option at `words`, and its value if that is the next word. Returns what follows. */
const char **take_option(Command *command, const char **words);
