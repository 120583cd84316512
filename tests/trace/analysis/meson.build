test(
  'analysis',
  executable('test-analysis', 'test-analysis.c', dependencies: busy_dep),
  protocol: 'tap',
  suite: 'trace',
)
