// `playfarm tbs generate`.
#pragma once

#include "common/command.h"

bool tbs_generate_command(Host *host, const char *const *arguments, GError **error);
