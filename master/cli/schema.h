// The JSON Schema of configs, drawn from the very tables that read them.
#pragma once

#include "common/game.h"

void schema_append(const GameType *const *games, GString *out);
