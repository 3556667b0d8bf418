# The engine is one source, compiled for each class of cards and each instruction set.
card_instruction_sets = {'generic': []}
if host_machine.cpu_family() == 'x86_64'
  card_instruction_sets += {'avx2': ['-mavx2', '-mbmi', '-mbmi2', '-mlzcnt', '-mpopcnt']}
endif

card_engines = []
foreach instruction_set, flags : card_instruction_sets
  foreach class, rich : {'plain': 0, 'rich': 1}
    engine = f'cards_play_@class@_@instruction_set@'
    card_engines += static_library(
      engine,
      'engine/engine.c',
      # Vectors cross no library's boundary, so their calling convention does not matter.
      c_args: flags + [f'-DRICH=@rich@', f'-DPLAY_GAME=@engine@', '-Wno-psabi'],
      override_options: get_option('optimization') == '3' ? ['optimization=2'] : [], # as fast, and half the size
      dependencies: common,
    )
  endforeach
endforeach

cards = declare_dependency(
  link_with: static_library(
    'cards',
    'analyse.c',
    'assemble.c',
    'building.c',
    'card_set.c',
    'cards.c',
    'chain.c',
    'export.c',
    'figures.c',
    'formats/card_json.c',
    'formats/card_sheet.c',
    'formats/draft.c',
    'formats/language.c',
    'formats/metastone.c',
    'formats/metastone_spells.c',
    'formats/metastone_terms.c',
    'formats/phrases.c',
    'formats/words.c',
    'narrate.c',
    'parameters.c',
    'promise.c',
    'settings.c',
    'tally.c',
    link_with: card_engines,
    dependencies: common,
  ),
)
games += cards
