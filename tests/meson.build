cmocka = dependency('cmocka', required: get_option('tests'))
if not cmocka.found()
  subdir_done()
endif

# Tests of the command: each name is a unittest module in this folder. Tests keep their compiled code in the build.
script_tests = [
]
python = find_program('python3')
script_environment = {
  'NACRE_BUILD': meson.project_build_root(),
  'PYTHONDONTWRITEBYTECODE': '1',
  'XDG_CACHE_HOME': meson.current_build_dir() / 'cache',
}
foreach name : script_tests
  test(name, python, args: ['-m', 'unittest', name], workdir: meson.current_source_dir(), env: script_environment, timeout: 300)
endforeach
