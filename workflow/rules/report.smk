# scored -> tables, figures, report


rule table:
    """Write a table as CSV, Markdown and LaTeX, with intervals and counts beside it."""
    input:
        stage.table.inputs,
    output:
        stage.table.output,
        stage.table.beside(".details.csv", ".md", ".tex"),
    log:
        stage.table.log,
    localrule: True
    conda:
        ENVIRONMENT
    params:
        order=stage.table.order,
        code=stage.table.code,
    shell:
        RUN_SCRIPT


rule compare:
    """Set a table beside the published one."""
    input:
        stage.compare.inputs,
    output:
        stage.compare.output,
    log:
        stage.compare.log,
    localrule: True
    conda:
        ENVIRONMENT
    params:
        order=stage.compare.order,
        code=stage.compare.code,
    shell:
        RUN_SCRIPT


rule figure:
    """Draw a figure, and write its values beside it."""
    input:
        stage.figure.inputs,
    output:
        stage.figure.output,
        stage.figure.beside(".csv"),
    log:
        stage.figure.log,
    localrule: True
    conda:
        ENVIRONMENT
    params:
        order=stage.figure.order,
        code=stage.figure.code,
    shell:
        RUN_SCRIPT
