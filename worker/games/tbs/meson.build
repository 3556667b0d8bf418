# The engine is one source, compiled for each [instruction set, largest board, largest army] that engine.c lists.
tbs_builds = [['portable', 8, 8], ['portable', 16, 16], ['portable', 64, 64]]
if host_machine.cpu_family() == 'x86_64'
  tbs_builds += [['avx2', 8, 8], ['avx2', 16, 8], ['avx2', 16, 16], ['avx2', 64, 16], ['avx2', 64, 64]]
endif
tbs_flags = {'portable': [], 'avx2': ['-mavx2', '-mbmi', '-mbmi2', '-mpopcnt']}

tbs_engines = []
foreach build : tbs_builds
  engine = 'tbs_@0@_@1@_@2@'.format(build[0], build[1], build[2])
  flags = tbs_flags[build[0]]
  if build[0] == 'avx2' and build[1] == 64
    # GCC's generic tuning copies large sets in halves of vectors, and the loads that follow then stall.
    flags += '-mtune=icelake-server'
  endif
  tbs_engines += static_library(
    engine,
    'engine/engine.c',
    # Vectors cross no library's boundary, so their calling convention does not matter.
    c_args: flags + [
      f'-DTBS_ENGINE=@engine@',
      '-DTBS_SIZE=@0@'.format(build[1]),
      '-DTBS_ARMY=@0@'.format(build[2]),
      '-Wno-psabi',
    ],
    dependencies: common,
  )
endforeach

tbs = declare_dependency(
  link_with: static_library(
    'tbs',
    'armies.c',
    'battle.c',
    'draw.c',
    'engine.c',
    'figures.c',
    'generate_command.c',
    'genome.c',
    'map.c',
    'map_file.c',
    'narrate.c',
    'setup.c',
    'tally.c',
    'tbs.c',
    'terrain.c',
    link_with: tbs_engines,
    dependencies: common,
  ),
)
games += tbs
