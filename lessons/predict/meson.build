predict_dep = declare_dependency(
  link_with: static_library(
    'tricolor-predict',
    files('demand.c', 'predict.c'),
    dependencies: [analysis_dep, core_dep],
  ),
  dependencies: [analysis_dep, core_dep],
)
