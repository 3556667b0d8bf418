// Pictures of deals and games, as text and as SVG.
#pragma once

#include "worker/games/shanghai/match.h"

// Every face, level by level.
void draw_deal_text(const Layout *layout, const Kind *deal, GString *out);
// The same, with the tiles' numbers.
void draw_deal_svg(const Layout *layout, const Kind *deal, GString *out);
// The board from above, as its player sees it: no hidden face is shown.
void draw_match_text(const Match *match, GString *out);
