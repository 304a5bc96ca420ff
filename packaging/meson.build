import('pkgconfig').generate(
  name: 'nacre',
  description: 'Renders 2D fragment shaders without a GPU',
  libraries: ['-L${libdir}', '-lnacre'],
)

if meson.can_run_host_binaries() and get_option('b_sanitize') == 'none'
  custom_target(
    output: 'nacre.1',
    command: [find_program('manual.py'), command_programs['nacre']],
    depend_files: 'nacre.1.in',
    capture: true,
    install: true,
    install_dir: get_option('mandir') / 'man1',
  )
endif

install_data('completion.bash', rename: 'nacre', install_dir: get_option('datadir') / 'bash-completion/completions')
install_data('nacre_slurm.py', rename: 'nacre-slurm', install_dir: get_option('bindir'), install_mode: 'rwxr-xr-x')
install_subdir('../docs', strip_directory: true, install_dir: get_option('datadir') / 'doc/nacre')
