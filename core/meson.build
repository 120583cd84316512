core_dep = declare_dependency(include_directories: include_directories('include'), dependencies: [trace_write_dep, libm])
