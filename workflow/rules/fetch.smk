# Rules that need the network. They run on the submitting host, so compute nodes need none.


rule download:
    """Fetch one file of a corpus, and check it."""
    input:
        stage.download.inputs,
    output:
        stage.download.output,
    log:
        stage.download.log,
    localrule: True
    conda:
        ENVIRONMENT
    params:
        order=stage.download.order,
        code=stage.download.code,
    shell:
        RUN_SCRIPT


rule fetch_parser:
    """Fetch a spaCy pipeline."""
    input:
        stage.fetch_parser.inputs,
    output:
        directory(stage.fetch_parser.output),
    log:
        stage.fetch_parser.log,
    localrule: True
    conda:
        ENVIRONMENT
    params:
        order=stage.fetch_parser.order,
        code=stage.fetch_parser.code,
    shell:
        RUN_SCRIPT


rule fetch_model:
    """Fetch a language model into the Hugging Face cache."""
    input:
        stage.fetch_model.inputs,
    output:
        stage.fetch_model.output,
    log:
        stage.fetch_model.log,
    localrule: True
    conda:
        ENVIRONMENT
    params:
        order=stage.fetch_model.order,
        code=stage.fetch_model.code,
    shell:
        RUN_SCRIPT


rule fetch_encoder:
    """Fetch a sentence encoder."""
    input:
        stage.fetch_encoder.inputs,
    output:
        directory(stage.fetch_encoder.output),
    log:
        stage.fetch_encoder.log,
    localrule: True
    conda:
        ENVIRONMENT
    params:
        order=stage.fetch_encoder.order,
        code=stage.fetch_encoder.code,
    shell:
        RUN_SCRIPT


rule fetch_comet:
    """Fetch a COMET checkpoint and its encoder's files."""
    input:
        stage.fetch_comet.inputs,
    output:
        stage.fetch_comet.output,
    log:
        stage.fetch_comet.log,
    localrule: True
    conda:
        ENVIRONMENT
    params:
        order=stage.fetch_comet.order,
        code=stage.fetch_comet.code,
    shell:
        RUN_SCRIPT


rule comet_environment:
    """Install COMET, whose requirements conflict with ours."""
    input:
        stage.comet_environment.inputs,
    output:
        stage.comet_environment.output,
    log:
        stage.comet_environment.log,
    localrule: True
    conda:
        ENVIRONMENT
    params:
        order=stage.comet_environment.order,
        code=stage.comet_environment.code,
    shell:
        RUN_SCRIPT
