# Formatters, linters and type checkers.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - clang-tools=22.1
  - clang=22.1
  - biome=2.4
  - typescript=5.9
  - nodejs=24
  - python=3.13
  - ruff
  - mypy
  - shellcheck=0.11
