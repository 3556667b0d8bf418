#include "common/game.h"

#include "worker/games/algo/algo.h"
#include "worker/games/cards/cards.h"
#include "worker/games/kankeri/kankeri.h"
#include "worker/games/shanghai/shanghai.h"
#include "worker/games/synthetic/synthetic.h"

#include <stdio.h>

static const GameType *const games[] = {
    &algo_game,
    &cards_game,
    &kankeri_game,
    &shanghai_game,
    &synthetic_game,
    NULL,
};

int main(void) {
    for (int i = 0; games[i]; i++)
        printf("%s\n", games[i]->name);
    return 0;
}
