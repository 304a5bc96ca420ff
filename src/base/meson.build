base_dependencies = [jansson, threads, maths]
base_library = static_library(
  'nacre-base',
  files('arena.c', 'embedded.c', 'error.c', 'image.c', 'version.c'),
  include_directories: private_include,
  dependencies: base_dependencies,
  pic: true,
)
base = declare_dependency(link_with: base_library, include_directories: private_include, dependencies: base_dependencies)
