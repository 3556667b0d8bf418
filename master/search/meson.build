master_sources += files(
  'ga.c',
  'hill_climb.c',
  'optimisers.c',
  'search.c',
)
