master_sources += files(
  'atlas.c',
  'ga.c',
  'guided.c',
  'hill_climb.c',
  'history.c',
  'linear.c',
  'model.c',
  'moves.c',
  'offspring.c',
  'optimisers.c',
  'search.c',
  'surrogate.c',
)
