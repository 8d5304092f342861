# The tools come from the project's own environment (pip install -e ".[test,lint]"), as they do in CI.
repos:
  - repo: local
    hooks:
      - { id: ruff-check, name: ruff check, entry: ruff check --fix, language: system, types: [python] }
      - { id: ruff-format, name: ruff format, entry: ruff format, language: system, types: [python] }
      - { id: mypy, name: mypy, entry: mypy, language: system, files: ^src/, pass_filenames: false }
      - { id: layers, name: import layers, entry: lint-imports, language: system, files: ^src/, pass_filenames: false }
