library_sources += files('curves.c', 'data.c', 'export.c', 'picture.c')
library_sources += custom_target(
  input: files(
    'web/fields.js',
    'web/material.frag',
    'web/material.js',
    'web/material.vert',
    'web/page.css',
    'web/page.frag',
    'web/page.html',
    'web/page.js',
    'web/page.vert',
    'web/panel.css',
    'web/panel.html',
    'web/panel.js',
    'web/renderer.js',
    'web/textures.js',
    'web/timeline.js',
    'web/words.js',
  ),
  output: 'web_files.c',
  command: [embed, 'web_files', '@OUTPUT@', '@INPUT@'],
)
