master_sources += files(
  'progress.c',
  'summary.c',
  'table.c',
  'terminal.c',
)
