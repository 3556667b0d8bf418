kankeri = declare_dependency(
  link_with: static_library(
    'kankeri',
    'chase.c',
    'figures.c',
    'genome.c',
    'kankeri.c',
    'learner.c',
    'map.c',
    'narrate.c',
    'settings.c',
    'trial.c',
    'world.c',
    dependencies: common,
  ),
)
games += kankeri
