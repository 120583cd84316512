# libtricolor as other programs link it, shared and static.
#
# Hidden symbols stay out of a shared library, but in an archive they would clash with a
# program's own. So the collector becomes one object, in which they are made local.
merged = custom_target(
  input: [core_lib, trace_write_lib],
  output: 'merged.o',
  command: [cc.cmd_array(), '-r', '-nostdlib', '-Wl,--whole-archive', '@INPUT@', '-o', '@OUTPUT@'],
)
sealed = custom_target(
  input: merged,
  output: 'tricolor.o',
  command: [
    find_program('objcopy'),
    '--localize-hidden',
    # GCC ignores visibility for a function that it clones for several processors.
    ['--wildcard', '--keep-global-symbol=tri_*'],
    ['@INPUT@', '@OUTPUT@'],
  ],
)

library_deps = [zlib, threads, libm]
# A frame larger than the guard page of a goroutine's stack must not step over it.
user_flags = cc.get_supported_arguments('-fstack-clash-protection')
installs = not meson.is_subproject()
static_lib = static_library('tricolor', sealed, link_language: 'c', install: installs)
tricolor_dep = declare_dependency(
  compile_args: user_flags,
  link_with: static_lib,
  include_directories: core_include,
  dependencies: library_deps,
)
meson.override_dependency('tricolor', tricolor_dep)
if not installs
  subdir_done()
endif

shared_lib = shared_library(
  'tricolor',
  sealed,
  link_language: 'c',
  link_args: '-Wl,-Bsymbolic-functions',
  dependencies: library_deps,
  version: meson.project_version(),
  install: true,
)
install_headers(meson.project_source_root() / 'core/include/tricolor.h')
import('pkgconfig').generate(
  shared_lib,
  libraries_private: library_deps,
  description: 'A concurrent garbage collector of Go 1.26\'s design',
  extra_cflags: user_flags,
)
