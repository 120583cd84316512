block = find_program('block.sh')
embedding_page = files('../../docs/embedding.md')

embedding_example = executable(
  'embedding-example',
  custom_target(
    output: 'embedding-example.c',
    input: embedding_page,
    command: [block, 'c', '@INPUT@'],
    capture: true,
  ),
  c_args: '-Wno-unused-parameter',
  dependencies: core_dep,
)

test('docs-embedding', block, args: ['text', embedding_page, embedding_example], suite: 'docs')
test('docs-references', find_program('references.sh'), suite: 'docs')
