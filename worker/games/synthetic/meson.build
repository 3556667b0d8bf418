synthetic = declare_dependency(
  link_with: static_library('synthetic', 'landscape.c', 'synthetic.c', dependencies: common),
)
games += synthetic
