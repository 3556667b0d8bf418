project(
  'playfarm',
  'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>=1.0',
  # Meson before 1.4, which Debian 12 has, knows C23 only as c2x.
  default_options: ['c_std=c2x', 'buildtype=release', 'warning_level=2'],
)

cc = meson.get_compiler('c')
# Clang is for the fuzzers.
assert(
  cc.version().version_compare(cc.get_id() == 'clang' ? '>=22' : '>=16'),
  'playfarm needs GCC 16 or later, and found @0@ @1@; name another compiler in CC'.format(cc.get_id(), cc.version()),
)
add_project_arguments(
  '-D_GNU_SOURCE',
  '-ffp-contract=off', # fused multiply-add would make results depend on the processor
  '-fno-math-errno',
  '-Wshadow',
  '-Wstrict-prototypes',
  '-Wmissing-prototypes',
  '-Wno-missing-field-initializers',
  language: 'c',
)

root = include_directories('.')
libm = cc.find_library('m')
threads = dependency('threads')
glib = dependency('glib-2.0', version: '>=2.70', include_type: 'system')
cjson = dependency('libcjson', include_type: 'system')
sleef = dependency('sleef', include_type: 'system')
xxhash = dependency('libxxhash', version: '>=0.8', include_type: 'system')
sqlite = dependency('sqlite3', version: '>=3.38', include_type: 'system')
# Ask mpicc, not pkg-config, which would silently prefer the system's MPI to the site's.
mpi = dependency('mpi', language: 'c', method: 'config-tool', include_type: 'system')

# Local runs must use the mpirun that belongs to that mpicc.
fs = import('fs')
mpirun = fs.parent(run_command('sh', '-c', 'command -v "${MPICC:-mpicc}"', check: true).stdout().strip()) / 'mpirun'

python = find_program('python3')
data_folder = get_option('datadir') / 'playfarm'
data_from_bin = run_command(
  python,
  ['-c', 'import os, sys; print(os.path.relpath(*sys.argv[1:]))'],
  [get_option('prefix') / data_folder, get_option('prefix') / get_option('bindir')],
  check: true,
).stdout().strip()

configure_file(
  output: 'build_config.h',
  configuration: {
    'PLAYFARM_VERSION': '"@0@"'.format(meson.project_version()),
    'DATA_FROM_BIN': '"@0@"'.format(data_from_bin),
    'SOURCE_FOLDER': '"@0@"'.format(meson.project_source_root()),
    'MPIRUN_PATH': '"@0@"'.format(mpirun),
  },
)

subdir('common')
subdir('master')
subdir('worker')

playfarm = executable('playfarm', 'main.c', dependencies: [common, master, worker, games], install: true)

install_subdir('configs', install_dir: data_folder)
install_subdir('examples', install_dir: data_folder, exclude_directories: ['python/__pycache__'])
install_subdir(
  'docs',
  install_dir: get_option('datadir') / 'doc' / 'playfarm',
  strip_directory: true,
  exclude_files: 'man_page.py',
)
install_data('LICENSE', install_dir: get_option('datadir') / 'doc' / 'playfarm')
schema = custom_target(
  output: 'playfarm.schema.json',
  command: [playfarm, 'schema'],
  capture: true,
  install: true,
  install_dir: data_folder,
)
man_page = custom_target(
  output: 'playfarm.1',
  command: [python, files('docs/man_page.py'), playfarm],
  capture: true,
  install: true,
  install_dir: get_option('mandir') / 'man1',
)
installed = [playfarm, schema, man_page]

subdir('tests')
