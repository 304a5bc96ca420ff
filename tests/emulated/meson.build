pack = executable(
  'pack',
  'pack.c',
  link_args: ['-Wl,--wrap=code_compile', '-Wl,--wrap=tiles_draw'],
  dependencies: internals_dependency,
)
test(
  'emulated',
  python,
  args: ['-m', 'unittest', 'other_cpus'],
  workdir: meson.current_source_dir() / '..',
  env: script_environment + {'NACRE_LLVM_PROGRAMS': llvm_programs},
  depends: [pack, helper_programs, called_runtime['neon'], called_runtime['avx512']],
  timeout: 600,
  suite: 'unsanitized',
)
