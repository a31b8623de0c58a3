name: warplint
description: Counts the memory transactions of CUDA kernels, and annotates the wasteful ones. Needs no GPU.
branding:
  icon: cpu
  color: green
inputs:
  build-dir:
    description: The folder of compile_commands.json
    default: ""
  baseline:
    description: A baseline file. Only what is new or worse then fails the step
    default: ""
  base:
    description: A Git revision. The step then runs `warplint compare` against it, in place of `warplint check`
    default: ""
  args:
    description: Further arguments of the command, such as files. Quotes keep spaces
    default: ""
  archive:
    description: The path of warplint's archive. By default it is built from this action's sources, and cached
    default: ""
runs:
  using: composite
  steps:
    - id: conda
      shell: bash
      run: '"$GITHUB_ACTION_PATH/packaging/action.sh" conda >>"$GITHUB_OUTPUT"'
    # The toolchain and any missing part of CUDA come from conda-forge.
    - if: steps.conda.outputs.found != 'true'
      uses: mamba-org/setup-micromamba@v3
      with:
        init-shell: none
        generate-run-shell: false
    - id: sources
      if: inputs.archive == ''
      shell: bash
      run: '"$GITHUB_ACTION_PATH/packaging/action.sh" key >>"$GITHUB_OUTPUT"'
    - id: cache
      if: inputs.archive == ''
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/warplint-archive
        key: warplint-${{ runner.arch }}-${{ steps.sources.outputs.key }}
    - if: inputs.archive == '' && steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: '"$GITHUB_ACTION_PATH/packaging/action.sh" build'
    # Saved at once, since a job that fails on a finding would save nothing at its end.
    - if: inputs.archive == '' && steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/warplint-archive
        key: ${{ steps.cache.outputs.cache-primary-key }}
    - shell: bash
      env:
        BUILD_DIR: ${{ inputs.build-dir }}
        BASELINE: ${{ inputs.baseline }}
        BASE: ${{ inputs.base }}
        ARGS: ${{ inputs.args }}
        ARCHIVE: ${{ inputs.archive }}
      run: '"$GITHUB_ACTION_PATH/packaging/action.sh" check'
