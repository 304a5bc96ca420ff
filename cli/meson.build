# The top folder declares the executable, so that it is built there.
command_parts = {
  'sources': files(
    'bench.c',
    'common.c',
    'feeds.c',
    'info.c',
    'interrupt.c',
    'join.c',
    'list.c',
    'main.c',
    'options.c',
    'recording.c',
    'render.c',
    'scene.c',
    'values.c',
  ),
  'dependencies': [nacre_dependency, jansson, maths],
}
