synthetic = declare_dependency(link_with: static_library('synthetic', 'synthetic.c', dependencies: common))
games += synthetic
