master_sources += files(
  'course.c',
  'findings.c',
  'games.c',
  'history.c',
  'individuals.c',
  'journal.c',
  'rows.c',
  'runs.c',
  'sql.c',
  'store.c',
  'vectors.c',
  'wide.c',
)
