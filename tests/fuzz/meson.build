# A harness's name, what it links besides, and how many mutations its seeded run tries.
harnesses = {
  'gctrace': [[], 1000],
  'go-trace': [declare_dependency(link_with: trace_writer), 1000],
  'heap-dump': [declare_dependency(link_with: dump_writer, dependencies: reenact_dep), 300],
  'lesson': [course_dep, 200],
  'recording': [real_dep, 400],
  'scenario': [lessons_dep, 1000],
}

fuzz_deps = [go_files_dep, predict_dep, scene_dep]
fuzz_support = static_library('fuzz-support', 'support.c', dependencies: fuzz_deps)
seeded_main = static_library('fuzz-seeded', 'seeded.c', dependencies: trace_dep)

foreach name, row : harnesses
  harness = static_library('harness-' + name, name + '.c', dependencies: [fuzz_deps, row[0]])
  parts = declare_dependency(
    link_whole: harness,
    link_with: fuzz_support,
    dependencies: [fuzz_deps, row[0]],
  )
  test(
    'fuzz-' + name,
    executable('seeded-' + name, link_whole: seeded_main, dependencies: parts),
    args: row[1].to_string(),
    suite: 'fuzz',
    timeout: 300,
  )
  if cc.get_id() == 'clang'
    executable(
      'fuzz-' + name,
      link_args: '-fsanitize=fuzzer',
      dependencies: parts,
      build_by_default: false,
    )
  endif
endforeach
