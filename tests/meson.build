cmocka = dependency('cmocka', required: get_option('tests'))
if not cmocka.found()
  subdir_done()
endif

# Tests of the command: each name is a unittest module in this folder. Tests keep their compiled code in the build.
script_tests = [
  'dialects',
  'hlsl',
  'sources',
]
if has_media and has_cpu
  script_tests += ['filters', 'gallery', 'luts', 'sprite_sheets']
  script_tests += ['clock', 'color_lists', 'unity']
  script_tests += ['debugging', 'shadertoy', 'job_files', 'job_history', 'jobs']
  script_tests += ['compiler', 'defined_results', 'large_kernels', 'optimiser']
  script_tests += ['command', 'effects_test', 'documentation', 'hosts', 'join', 'media_colour', 'media_input', 'media_levels', 'media_timing', 'media_output', 'media_pictures', 'media_sound', 'media_streams'] + (has_player ? ['player'] : [])
endif
if has_media and has_cpu and has_gpu
  script_tests += ['gpu', 'limits', 'generators']
endif
python = find_program('python3')
script_environment = {
  'NACRE_BUILD': meson.project_build_root(),
  'PYTHONDONTWRITEBYTECODE': '1',
  'XDG_CACHE_HOME': meson.current_build_dir() / 'cache',
}
foreach name : script_tests
  test(name, python, args: ['tap.py', name], protocol: 'tap', workdir: meson.current_source_dir(), env: script_environment, timeout: 300)
endforeach

# These run other people's programs around Nacre's, so sanitizers have nothing to add.
foreach name : (has_media ? ['web', 'web_element', 'web_material', 'web_panel'] : []) + (has_media and has_cpu ? ['install', 'cluster'] : [])
  test(
    name,
    python,
    args: ['tap.py', name],
    protocol: 'tap',
    workdir: meson.current_source_dir(),
    env: script_environment,
    timeout: 600,
    suite: 'unsanitized',
  )
endforeach

# The Python package. These need the distribution's numpy, and a sanitised library could not be loaded into Python.
foreach name : has_media and has_cpu ? ['python_arrays', 'python_effects', 'python_jobs'] : []
  test(
    name,
    find_program('/usr/bin/python3', 'python3'),
    args: ['tap.py', name],
    protocol: 'tap',
    workdir: meson.current_source_dir(),
    env: script_environment + {'PYTHONPATH': meson.project_build_root() / 'python'},
    timeout: 300,
    suite: 'unsanitized',
  )
endforeach

# Tests of the library: each name is a cmocka program, NAME_test.c.
library_tests = [
  'helper',
  'render',
  'sizes',
  'timeline',
]
if has_media
  library_tests += ['media', 'writer']
endif
if has_media and has_cpu
  library_tests += 'job'
endif
if has_cpu
  library_tests += ['allocation', 'array', 'host', 'maths', 'passes', 'redraw', 'sampler', 'threads']
endif
tests_folder = '-DTESTS_FOLDER="@0@"'.format(meson.current_source_dir())
check = declare_dependency(
  compile_args: tests_folder,
  link_with: static_library(
    'check',
    'check.c',
    c_args: tests_folder,
    include_directories: public_include,
    dependencies: cmocka,
  ),
  dependencies: [cmocka, internals_dependency],
)
executable('read-media', 'read_media.c', dependencies: internals_dependency)
echo_helper = executable('echo-helper', 'echo_helper.c', dependencies: base)
library_test_programs = {}
foreach name : library_tests
  # The writer's test stands for a host that uses FFmpeg itself.
  own = name == 'writer' ? [dependency('libavutil', include_type: 'system')] : []
  # The passes belong to a helper program, not to the library.
  sources = [name + '_test.c', name == 'passes' ? [ir_sources, opt_sources] : []]
  own += name == 'passes' ? [spirv] : []
  program = executable(name + '-test', sources, c_args: library_arguments, dependencies: [check, own])
  library_test_programs += {name: program}
  test(name, program, depends: [echo_helper, helper_programs], env: script_environment, timeout: 300)
endforeach

# Mesa's llvmpipe behind a small program, for the tests and benchmarks that compare Nacre with it.
executable(
  'llvmpipe-reference',
  'reference/reference.c',
  dependencies: [jansson, dependency('epoxy', required: get_option('tests'), disabler: true)],
)

if has_cpu
  subdir('emulated')
endif
if has_cuda
  subdir('cuda')
endif
subdir('fuzz')
