if is_wheel
  # llvm-config lists Polly, which Nacre does not use and Debian packages apart.
  llvm_link_args = []
  foreach word : run_command(llvm_config, '--link-static', '--ldflags', '--libs', check: true).stdout().split()
    llvm_link_args += word.contains('Polly') ? [] : word
  endforeach
  llvm_link_args += ['-l:libz.a', '-l:libzstd.a', '-l:libstdc++.a', '-lm', '-static-libgcc']
else
  llvm_link_args = run_command(llvm_config, '--link-shared', '--ldflags', '--libs', check: true).stdout().split()
endif
llvm = declare_dependency(
  compile_args: ['-isystem', run_command(llvm_config, '--includedir', check: true).stdout().strip()],
  link_args: llvm_link_args,
)

helpers += {
  'nacre-jit': {
    'sources': [
      ir_sources,
      opt_sources,
      folding,
      files(
        'arrays.c',
        'cell_bounds.c',
        'cell_memos.c',
        'control.c',
        'cuts.c',
        'images.c',
        'kernel.c',
        'large.c',
        'lifetimes.c',
        'lines.c',
        'link.c',
        'machine.c',
        'main.c',
        'masks.c',
        'memos.c',
        'operations.c',
        'phis.c',
        'ptx.c',
        'reads.c',
        'sweeps.c',
        'temporaries.c',
        'thread_memos.c',
        'threads.c',
        'values.c',
        'width.c',
      ),
      custom_target(input: bitcode, output: 'runtime_bitcode.c', command: [embed, 'runtime_bitcode', '@OUTPUT@', '@INPUT@']),
    ],
    'c_args': has_cuda ? ['-DNACRE_HAVE_CUDA'] : [],
    'dependencies': [spirv, llvm],
  },
}
