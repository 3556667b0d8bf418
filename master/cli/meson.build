master_sources += files(
  'check.c',
  'commands.c',
  'compare.c',
  'jobs.c',
  'rescore.c',
  'resume.c',
  'run.c',
  'session.c',
  'show.c',
  'simulate.c',
)
