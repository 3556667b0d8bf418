master_sources += files(
  'chart.c',
  'html.c',
  'html_figures.c',
  'page.c',
  'page_course.c',
  'page_others.c',
  'page_studies.c',
  'progress.c',
  'reading.c',
  'rows.c',
  'study.c',
  'summary.c',
  'table.c',
  'terminal.c',
  'terminal_study.c',
)

# The style sheet becomes the string STYLE_CSS in style.css.h.
style = fs.read('style.css').replace('\\', '\\\\').replace('"', '\\"').replace('\n', '\\n')
configure_file(output: 'style.css.h', configuration: {'STYLE_CSS': '"' + style + '"'})
