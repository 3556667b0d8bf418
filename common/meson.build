common_lib = static_library(
  'common',
  'bytes.c',
  'command.c',
  'csv.c',
  'fields.c',
  'figure.c',
  'game.c',
  'inputs.c',
  'json.c',
  'json_override.c',
  'json_parse.c',
  'json_syntax.c',
  'maths.c',
  'names.c',
  'outputs.c',
  'recipe.c',
  'rng.c',
  'space.c',
  'spec.c',
  'text.c',
  'tunable.c',
  include_directories: root,
  dependencies: [glib, libm, cjson, sleef, xxhash],
)
common = declare_dependency(link_with: common_lib, include_directories: root, dependencies: [glib, libm])

# Apart, so that games and their tests do not link MPI.
link = declare_dependency(
  link_with: static_library('link', 'link.c', dependencies: [common, mpi, xxhash]),
  dependencies: [threads],
)
