master_sources += files(
  'course.c',
  'findings.c',
  'games.c',
  'history.c',
  'individuals.c',
  'journal.c',
  'rows.c',
  'runs.c',
  'sql.c',
  'store.c',
  'vectors.c',
  'wide.c',
)

# Each SQL file becomes a header with one string: schema.sql is SCHEMA_SQL in schema.sql.h.
foreach name : ['schema.sql', 'views.sql']
  text = fs.read(name).replace('\\', '\\\\').replace('"', '\\"').replace('\n', '\\n')
  configure_file(output: name + '.h', configuration: {name.underscorify().to_upper(): '"' + text + '"'})
endforeach
