// The table of commands, and finding the one that the arguments name.
#pragma once

#include "master/cli/session.h"

bool command_check(Host *host, const char *const *arguments, GError **error);
bool command_compare(Host *host, const char *const *arguments, GError **error);
bool command_explain(Host *host, const char *const *arguments, GError **error);
bool command_export(Host *host, const char *const *arguments, GError **error);
bool command_init(Host *host, const char *const *arguments, GError **error);
bool command_query(Host *host, const char *const *arguments, GError **error);
bool command_replay(Host *host, const char *const *arguments, GError **error);
bool command_report(Host *host, const char *const *arguments, GError **error);
bool command_rescore(Host *host, const char *const *arguments, GError **error);
bool command_resume(Host *host, const char *const *arguments, GError **error);
bool command_run(Host *host, const char *const *arguments, GError **error);
bool command_schema(Host *host, const char *const *arguments, GError **error);
bool command_show(Host *host, const char *const *arguments, GError **error);
bool command_simulate(Host *host, const char *const *arguments, GError **error);
bool command_sweep(Host *host, const char *const *arguments, GError **error);

// Whether the arguments (those after the program's name) ask for a command that needs workers.
bool commands_need_farm(const GameType *const *games, const char *const *arguments);
// Does what they ask.
bool commands_run(Session *session, const char *const *arguments, GError **error);
