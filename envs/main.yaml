# For `snakemake --sdm conda`: the same pins as `make install`. The workflow sets SHOTPICK_ROOT.
channels:
  - conda-forge
dependencies:
  - python=3.11
  - pip
  - pip:
      - -r "${SHOTPICK_ROOT}/envs/main.txt"
