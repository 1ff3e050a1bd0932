- id: stepcheck
  name: stepcheck
  description: Check the derivations in lecture notes, step by step.
  entry: stepcheck check --confine --quick --force-exclude
  language: python
  # Wide on purpose: --force-exclude leaves out what the configuration does not include.
  files: &notes (?i)\.(md|markdown|mdx|qmd|rmd|tex|latex|ltx|rnw|ipynb|rst|txt)$
  # stepcheck starts its own workers.
  require_serial: true

- id: stepcheck-fix
  name: stepcheck fix
  description: Repair the wrong steps in lecture notes.
  entry: stepcheck fix --confine --write --force-exclude
  language: python
  files: *notes
  require_serial: true
