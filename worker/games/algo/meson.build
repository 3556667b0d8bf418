algo = declare_dependency(
  link_with: static_library(
    'algo',
    'algo.c',
    'figures.c',
    'inference.c',
    'match.c',
    'narrate.c',
    'player.c',
    'puzzle.c',
    'round.c',
    'settings.c',
    'table.c',
    'tally.c',
    dependencies: common,
  ),
)
games += algo
