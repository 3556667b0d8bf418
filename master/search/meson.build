master_sources += files(
  'ga.c',
  'optimisers.c',
  'search.c',
)
