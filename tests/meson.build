cmocka = dependency('cmocka', include_type: 'system')

support = declare_dependency(
  link_with: static_library('support', 'support/support.c', dependencies: [common, cmocka]),
  dependencies: [common, cmocka],
)

test_env = environment({
  'PLAYFARM': playfarm.full_path(),
  'MPIRUN': mpirun,
  'PLAYFARM_SOURCE': meson.project_source_root(),
  'PYTHONPATH': meson.current_source_dir() / 'support',
  'PYTHONDONTWRITEBYTECODE': '1',
})

# Each area below adds to these lists.
c_tests = []           # [file, dependencies]
c_benchmarks = []      # [file, dependencies]
system_tests = []      # files
system_benchmarks = [] # files

# ---- common ----
c_tests += [['unit/test_json.c', []], ['unit/test_text.c', []], ['unit/test_space.c', []]]
system_tests += ['system/test_bad_input.py', 'system/test_commands.py']

# ---- farm ----
c_tests += [['unit/test_work.c', master]]
system_tests += ['system/test_same_answer.py', 'system/test_lost_workers.py', 'system/test_poison.py']
system_tests += ['system/test_kill_and_resume.py', 'system/test_store_safety.py']
system_benchmarks += ['bench/bench_farm.py', 'bench/bench_commands.py']

# ---- search ----
study = declare_dependency(
  link_with: static_library('study', 'support/coverage.c', 'support/study.c', dependencies: [support, master]),
  dependencies: [master, synthetic],
)
c_tests += [
  ['unit/test_model.c', study],
  ['unit/test_objective.c', study],
  ['unit/test_search.c', study],
  ['unit/test_surface.c', study],
  ['unit/test_synthetic.c', synthetic],
]
c_benchmarks += [['bench/bench_intervals.c', study], ['bench/bench_search.c', [study, cards]]]
system_benchmarks += ['bench/bench_fronts.py']

# ---- results ----
system_tests += ['system/test_report.py', 'system/test_results.py', 'system/test_views.py']
system_benchmarks += ['bench/bench_results.py']

# ---- cards ----
# The engine's headers pass vectors, in a convention that matters only between libraries.
cards_engine = [cards, declare_dependency(compile_args: '-Wno-psabi')]
c_tests += [
  ['unit/test_cards_game.c', cards],
  ['unit/test_cards_rules.c', cards_engine],
  ['unit/test_cards_search.c', cards_engine],
  ['conformance/test_cards_metastone.c', cards],
]
c_benchmarks += [['bench/bench_cards.c', cards]]
system_tests += ['system/test_cards.py']

# ---- tbs ----
c_tests += [
  ['unit/test_tbs_map.c', tbs],
  ['unit/test_tbs_play.c', tbs],
  ['conformance/test_tbs_reference.c', tbs],
]
c_benchmarks += [['bench/bench_tbs.c', tbs]]
system_tests += ['system/test_tbs_commands.py']
tbs_traces = executable('tbs-traces', 'conformance/tbs_traces.c', dependencies: [support, tbs])
test('tbs-traces', tbs_traces, env: test_env, timeout: 300)

# ---- shanghai ----
c_tests += [
  ['unit/test_shanghai_files.c', shanghai],
  ['unit/test_shanghai_game.c', shanghai],
  ['unit/test_shanghai_memory.c', shanghai],
  ['unit/test_shanghai_rules.c', shanghai],
  ['conformance/test_shanghai_layouts.c', shanghai],
  ['conformance/test_shanghai_rates.c', shanghai],
]
system_tests += 'system/test_shanghai.py'
c_benchmarks += [['bench/bench_shanghai.c', shanghai]]
system_benchmarks += 'bench/bench_shanghai_search.py'

# ---- algo and kankeri ----
c_tests += [
  ['unit/test_algo_inference.c', algo],
  ['unit/test_algo_play.c', algo],
  ['unit/test_kankeri.c', kankeri],
  ['conformance/test_algo_paper.c', algo],
  ['conformance/test_kankeri_paper.c', kankeri],
]
system_tests += ['system/test_algo.py', 'system/test_kankeri.py']
c_benchmarks += [['bench/bench_algo.c', algo], ['bench/bench_kankeri.c', kankeri]]

# ---- external ----
c_tests += [
  ['unit/test_example_game.c', declare_dependency(sources: files('../examples/c/pig.c'))],
  ['unit/test_external_protocol.c', external],
]
system_tests += ['system/test_external.py', 'system/test_init.py', 'system/test_schema.py']
system_benchmarks += ['bench/bench_external.py']

# ---- end of the areas ----

foreach entry : c_tests
  name = fs.stem(entry[0])
  test(name, executable(name, entry[0], dependencies: [support, entry[1]]), env: test_env, timeout: 300)
endforeach
foreach entry : c_benchmarks
  name = fs.stem(entry[0])
  benchmark(name, executable(name, entry[0], dependencies: [support, entry[1]]), env: test_env, timeout: 0)
endforeach
foreach file : system_tests
  test(fs.stem(file), python, args: files(file), env: test_env, depends: installed, timeout: 400)
endforeach
foreach file : system_benchmarks
  benchmark(fs.stem(file), python, args: files(file), env: test_env, depends: playfarm, timeout: 0)
endforeach

# Without the option the fuzz targets are only compiled, which keeps them in step with the code.
fuzzers = []
foreach name : ['fuzz_commands', 'fuzz_replies', 'fuzz_wire']
  fuzzers += build_target(
    name,
    'fuzz' / name + '.c',
    target_type: get_option('fuzz') ? 'executable' : 'static_library',
    dependencies: [master, worker, games],
    link_args: get_option('fuzz') ? ['-fsanitize=fuzzer'] : [],
  )
endforeach
alias_target('fuzzers', fuzzers)
