# generated -> scored


rule score:
    """Score each segment of one system with one metric."""
    input:
        stage.score.inputs,
    output:
        stage.score.output,
    log:
        stage.score.log,
    benchmark:
        stage.score.benchmark
    conda:
        ENVIRONMENT
    resources:
        mem_mb=stage.score.scaled(2000, per_megabyte=0),
        runtime=stage.score.scaled(15, per_megabyte=0),
        gpu=stage.score.gpus,
    params:
        order=stage.score.order,
        code=stage.score.code,
    shell:
        RUN_SCRIPT
