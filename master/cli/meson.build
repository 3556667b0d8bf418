master_sources += files(
  'check.c',
  'commands.c',
  'jobs.c',
  'resume.c',
  'run.c',
  'session.c',
  'show.c',
  'simulate.c',
)
