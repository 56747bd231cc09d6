name: hlsl-check
description: Reviews pull requests that implement HLSL intrinsics, with annotations and a job summary
branding:
  icon: check-square
  color: blue

inputs:
  github-token:
    description: Reads the pull request, its files and its issues. A read-only token is enough.
    default: ${{ github.token }}
  fail-on-error:
    description: Whether an error finding fails the job.
    default: "false"

runs:
  using: composite
  steps:
    # The caller's later steps keep their own Python. So each of ours says where this one's shared
    # library is: in a container, that is not where Python was built to look.
    - id: python
      uses: actions/setup-python@e797f83bcb11b83ae66e0230d6156d7c80228e7c # v6.0.0
      with:
        python-version: "3.15"
        update-environment: false

    # -P keeps Python from importing from the workspace, which may hold the pull request's files.
    - name: Install hlsl-check
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        export LD_LIBRARY_PATH="${PYTHON%/bin/*}/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        "$PYTHON" -P -m pip install --quiet --target "$RUNNER_TEMP/hlsl-check" \
          --constraint "$GITHUB_ACTION_PATH/constraints.txt" "$GITHUB_ACTION_PATH"

    # This needs no checkout, and it takes the config from the base branch.
    - name: Review the pull request
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        PYTHONPATH: ${{ runner.temp }}/hlsl-check
        GITHUB_TOKEN: ${{ inputs.github-token }}
        PULL_REQUEST: ${{ github.event.pull_request.html_url }}
        FAIL_ON_ERROR: ${{ inputs.fail-on-error }}
      run: |
        export LD_LIBRARY_PATH="${PYTHON%/bin/*}/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        if [ -z "$PULL_REQUEST" ]; then
          echo "::error::hlsl-check runs on the pull_request event only"
          exit 2
        fi
        status=0
        "$PYTHON" -P -m hlsl_check review "$PULL_REQUEST" \
          --format github --summary "$GITHUB_STEP_SUMMARY" || status=$?
        # Python exits with 1 too when it cannot start the program, and then there is no summary.
        if [ "$status" = 1 ] && [ -s "$GITHUB_STEP_SUMMARY" ] && [ "$FAIL_ON_ERROR" != true ]; then
          exit 0
        fi
        exit "$status"
