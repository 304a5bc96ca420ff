# Loading the shared LLVM, with all its targets, takes as long as compiling a small shader does. So the few components
# that Nacre needs are linked in, where the distribution has them apart.
llvm_components = ['aarch64codegen', 'bitreader', 'bitwriter', 'linker', 'passes', 'x86codegen']
llvm_components += has_cuda ? ['nvptxcodegen'] : []
static_llvm = run_command(llvm_config, '--link-static', '--ldflags', '--libs', llvm_components, check: is_wheel)
llvm_link_args = static_llvm.stdout().split()
if is_wheel
  llvm_link_args += ['-l:libz.a', '-l:libzstd.a', '-l:libstdc++.a', '-lm', '-static-libgcc']
else
  llvm_link_args += run_command(llvm_config, '--link-static', '--system-libs', check: false).stdout().split()
  llvm_link_args += ['-lstdc++', '-Wl,--gc-sections']
  if static_llvm.returncode() != 0 or not cc.links('int main(void) {}', args: llvm_link_args, name: 'static LLVM')
    llvm_link_args = run_command(llvm_config, '--link-shared', '--ldflags', '--libs', check: true).stdout().split()
  endif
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
        'objects.c',
        'operations.c',
        'phis.c',
        'ptx.c',
        'reads.c',
        'split.c',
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
