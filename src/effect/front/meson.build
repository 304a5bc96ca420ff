add_languages('cpp', native: false)
cpp = meson.get_compiler('cpp')
glslang = [dependency('glslang'), dependency('spirv'), cpp.find_library('glslang-default-resource-limits')]

preludes = custom_target(
  input: files(
    '../dialect/prelude/common.glsl',
    '../dialect/prelude/common.hlsl',
    '../dialect/prelude/copy.glsl',
    '../dialect/prelude/es.glsl',
    '../dialect/prelude/fragment.glsl',
    '../dialect/prelude/isf.glsl',
    '../dialect/prelude/keep.glsl',
    '../dialect/prelude/shadertoy-main.glsl',
    '../dialect/prelude/shadertoy.glsl',
    '../dialect/prelude/three.glsl',
    '../dialect/prelude/transition-main.glsl',
    '../dialect/prelude/transition.glsl',
    '../dialect/prelude/unity.hlsl',
    '../dialect/prelude/vertex.glsl',
  ),
  output: 'preludes.c',
  command: [embed, 'preludes', '@OUTPUT@', '@INPUT@'],
)

front_sources = [
  builtin_includes,
  preludes,
  files(
    '../dialect/dialect.c',
    '../dialect/hlsl.c',
    '../dialect/isf.c',
    '../dialect/isf_size.c',
    '../dialect/plain.c',
    '../dialect/shaderlab.c',
    '../dialect/shadertoy.c',
    '../dialect/shadertoy_noise.c',
    '../dialect/spirv.c',
    '../dialect/transition.c',
    '../dialect/unity.c',
    'compile.c',
    'condition.c',
    'front.c',
    'glsl.c',
    'glslang.cpp',
    'hlsl.c',
    'hlsl_entry.c',
    'hlsl_tree.cpp',
    'images.c',
    'keep.c',
    'link.c',
    'macro.c',
    'module.c',
    'module_write.c',
    'outline.c',
    'preprocessor.c',
    'rewrite.c',
    'source.c',
    'syntax.c',
    'token.c',
    'uniforms.c',
  ),
]
# glslang is built without type information, which a sanitiser would otherwise ask for.
front_library = static_library('nacre-front', front_sources, cpp_args: '-fno-rtti', dependencies: [base, glslang])
front = declare_dependency(link_with: front_library, dependencies: [base, glslang])

# Loading the C++ library would take a tenth of a small shader's whole compilation.
helpers += {
  'nacre-front': {
    'sources': files('main.c'),
    'dependencies': front,
    'link_args': get_option('b_sanitize') == 'none' ? ['-static-libstdc++', '-static-libgcc'] : [],
  },
}
