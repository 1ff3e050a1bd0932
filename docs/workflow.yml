# Save as .github/workflows/stepcheck.yml. OWNER is the account that hosts stepcheck.
name: stepcheck

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  derivations:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: OWNER/stepcheck@main
        with:
          baseline: stepcheck-baseline.json
