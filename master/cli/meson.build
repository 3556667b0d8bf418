master_sources += files(
  'check.c',
  'commands.c',
  'compare.c',
  'init.c',
  'jobs.c',
  'rescore.c',
  'resume.c',
  'run.c',
  'schema.c',
  'session.c',
  'show.c',
  'simulate.c',
)
