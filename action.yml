name: stepcheck
description: Check the derivations in lecture notes, and annotate the wrong steps.
branding:
  icon: check-square
  color: green

inputs:
  paths:
    description: Files and folders to check, one a line.
    default: .
  baseline:
    description: A file of old findings that do not fail the job.
    default: ""
  since:
    description: A git revision. Only what changed since then is judged. It needs a checkout with `fetch-depth` 0.
    default: ""
  args:
    description: More options for `stepcheck check`, split at spaces, such as `--strict --fail-under 60`.
    default: ""
  python-version:
    description: The Python that runs stepcheck, 3.11 or later.
    default: "3.11"

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: ${{ inputs.python-version }}
        update-environment: false

    - name: Install stepcheck
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        "$PYTHON" -m venv --clear "$RUNNER_TEMP/stepcheck"
        PATH="$RUNNER_TEMP/stepcheck/bin:$RUNNER_TEMP/stepcheck/Scripts:$PATH"
        python -m pip install --quiet --constraint "$GITHUB_ACTION_PATH/requirements.txt" "$GITHUB_ACTION_PATH"

    # Inputs arrive as variables, so that none of them is ever read as shell code.
    - name: Check the notes
      shell: bash
      env:
        PATHS: ${{ inputs.paths }}
        BASELINE: ${{ inputs.baseline }}
        SINCE: ${{ inputs.since }}
        ARGS: ${{ inputs.args }}
      run: |
        PATH="$RUNNER_TEMP/stepcheck/bin:$RUNNER_TEMP/stepcheck/Scripts:$PATH"
        read -r -a arguments <<< "--confine --format github ${ARGS//$'\n'/ }"
        if [ -n "$BASELINE" ]; then arguments+=(--baseline "$BASELINE"); fi
        if [ -n "$SINCE" ]; then arguments+=(--since "$SINCE"); fi
        arguments+=(--)
        while IFS= read -r path; do
          if [ -n "$path" ]; then arguments+=("$path"); fi
        done <<< "$PATHS"
        stepcheck check "${arguments[@]}"
