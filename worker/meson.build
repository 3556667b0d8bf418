worker = declare_dependency(link_with: static_library('worker', 'worker.c', dependencies: [common, link]))

# Each game's meson.build declares a dependency named after it (`cards`) and adds it to `games`.
games = []

subdir('games/algo')
subdir('games/cards')
subdir('games/external')
subdir('games/kankeri')
subdir('games/shanghai')
subdir('games/synthetic')
subdir('games/tbs')
