master_sources = files(
  'experiment/experiment.c',
  'experiment/tuning.c',
  'objective/measurement.c',
  'objective/names.c',
  'objective/objective.c',
  'objective/objective_read.c',
  'objective/uncertain.c',
)
subdir('search')

master_dependencies = [common, sqlite]
master = declare_dependency(
  link_with: static_library('master', master_sources, dependencies: master_dependencies),
  dependencies: master_dependencies,
)
