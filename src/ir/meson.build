ir_sources = files(
  'evaluate.c',
  'ir.c',
  'print.c',
  'query.c',
  'spirv/arithmetic.c',
  'spirv/builtins.c',
  'spirv/flow.c',
  'spirv/images.c',
  'spirv/module.c',
  'spirv/stages.c',
  'spirv/values.c',
  'validate.c',
)
