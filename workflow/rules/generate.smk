# selected -> generated


rule generate:
    """Translate a test set with one system. Only prompts that are new reach the model."""
    input:
        stage.generate.inputs,
    output:
        stage.generate.output,
    log:
        stage.generate.log,
    benchmark:
        stage.generate.benchmark
    conda:
        ENVIRONMENT
    threads: 4
    resources:
        mem_mb=stage.generate.scaled(4000, per_megabyte=0),
        runtime=stage.generate.scaled(120, per_megabyte=0),
        gpu=stage.generate.gpus,
    params:
        order=stage.generate.order,
        code=stage.generate.code,
    shell:
        RUN_SCRIPT
