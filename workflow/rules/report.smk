# scored -> tables, figures, report


rule table:
    """Write a table as CSV, Markdown and LaTeX, with intervals and counts beside it."""
    input:
        stage.table.inputs,
    output:
        report(
            stage.table.output,
            caption="../report/table.rst",
            category="Tables",
            labels={"table": "{name}", "content": "values"},
        ),
        report(
            stage.table.beside(".details.csv"),
            caption="../report/details.rst",
            category="Tables",
            labels={"table": "{name}", "content": "intervals and counts"},
        ),
        stage.table.beside(".md", ".tex"),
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
        report(
            stage.compare.output,
            caption="../report/comparison.rst",
            category="Tables",
            labels={"table": "{name}", "content": "beside the published values"},
        ),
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
        report(
            stage.figure.output,
            caption="../report/figure.rst",
            category="Figures",
            labels={"figure": "{name}"},
        ),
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


rule report:
    """Write the page with the tables, the figures and the example browser."""
    input:
        stage.report.inputs,
    output:
        stage.report.output,
        directory(stage.report.beside(".views")),
        # Snakemake's HTML report takes only single files.
        report(
            stage.report.beside(".standalone.html"),
            caption="../report/page.rst",
            category="Example browser",
            labels={"page": "tables, figures and sentences"},
        ),
    log:
        stage.report.log,
    localrule: True
    conda:
        ENVIRONMENT
    params:
        order=stage.report.order,
        code=stage.report.code,
    shell:
        RUN_SCRIPT
