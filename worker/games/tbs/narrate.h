// Telling one game. Each function plays a game that has just begun to its end.
#pragma once

#include "worker/games/tbs/setup.h"

// Turn by turn, with the board drawn.
void tbs_narrate_text(TbsGame *game, GString *out);
// As one of TUBSTAP's `.sgf` records, which open with the text of the map's file.
bool tbs_narrate_record(TbsGame *game, const TbsMapFile *file, GString *out, GError **error);
