# Snakemake loads this unasked, through the link `profiles` beside the Snakefile.
rerun-incomplete: true
