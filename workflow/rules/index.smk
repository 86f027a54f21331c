# cleaned, parsed -> indexed


rule index:
    """Build one kind of index over a pool's source side."""
    input:
        stage.index.inputs,
    output:
        directory(stage.index.output),
    log:
        stage.index.log,
    benchmark:
        stage.index.benchmark
    conda:
        ENVIRONMENT
    threads: 8
    resources:
        mem_mb=stage.index.scaled(3000, per_megabyte=4),
        runtime=stage.index.scaled(20, per_megabyte=0.1),
        gpu=stage.index.gpus,
    params:
        order=stage.index.order,
        code=stage.index.code,
    shell:
        RUN_SCRIPT


rule datastore:
    """Store an NMT model's decoder states over a pool, for kNN-MT."""
    input:
        stage.datastore.inputs,
    output:
        directory(stage.datastore.output),
    log:
        stage.datastore.log,
    benchmark:
        stage.datastore.benchmark
    conda:
        ENVIRONMENT
    threads: 4
    resources:
        mem_mb=stage.datastore.scaled(32000, per_megabyte=0),
        runtime=stage.datastore.scaled(60, per_megabyte=2),
        gpu=stage.datastore.gpus,
    params:
        order=stage.datastore.order,
        code=stage.datastore.code,
    shell:
        RUN_SCRIPT
