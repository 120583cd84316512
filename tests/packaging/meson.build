test(
  'layers',
  find_program('test-layers.sh'),
  args: meson.project_source_root(),
  protocol: 'tap',
  suite: 'packaging',
)

# A sanitized library links only into sanitized programs.
if get_option('b_sanitize') != 'none' or not meson.can_run_host_binaries()
  subdir_done()
endif

installed = environment({'WINDOW': build_window.to_string(), 'LC_ALL': 'C.UTF-8'})
foreach folder : ['bindir', 'libdir', 'datadir', 'mandir']
  installed.set(folder.to_upper(), get_option('prefix') / get_option(folder))
endforeach

test(
  'installed',
  find_program('test-installed.sh'),
  args: [meson.project_source_root(), meson.project_build_root()],
  env: installed,
  depends: [product, manual, static_lib, shared_lib],
  protocol: 'tap',
  suite: 'packaging',
  timeout: 600,
)
