master_sources = files(
  'experiment/candidates.c',
  'experiment/experiment.c',
  'experiment/finding.c',
  'experiment/outcome.c',
  'experiment/tuning.c',
  'farm/cutter.c',
  'farm/farm.c',
  'farm/launch.c',
  'farm/lifeline.c',
  'farm/mpirun.c',
  'farm/stop.c',
  'farm/work.c',
  'objective/groups.c',
  'objective/measurement.c',
  'objective/objective.c',
  'objective/objective_read.c',
  'objective/outlook.c',
  'objective/uncertain.c',
  'run/measure.c',
  'run/run.c',
  'run/simulation.c',
  'run/verdict.c',
)
subdir('cli')
subdir('report')
subdir('search')
subdir('store')

master_dependencies = [common, link, sqlite]
master = declare_dependency(
  link_with: static_library('master', master_sources, dependencies: [master_dependencies, mpi, xxhash]),
  dependencies: master_dependencies,
)
