external = declare_dependency(
  link_with: static_library(
    'external',
    'build.c',
    'declare.c',
    'external.c',
    'invocation.c',
    'keeper.c',
    'process.c',
    'protocol.c',
    'settings.c',
    'simlog.c',
    'simulator.c',
    dependencies: [common, cjson, xxhash],
  ),
)
games += external
