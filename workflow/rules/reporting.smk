# Figures for each study, then one report and one LaTeX document for the collection.


for NAME, STUDY in STUDIES.items():
    JOB = partial(reporting.draw, study=NAME)

    rule:
        name:
            f"draw_{NAME}"
        input:
            **inputs(JOB),
        output:
            for_report(STUDY.drawn(FOLDER, SETTINGS.figure_formats), NAME),
            [*map(FOLDER.picture, STUDY.figures)],
        log:
            FOLDER.log("draw", NAME),
        conda:
            environment_file()
        threads: threads(JOB)
        resources:
            **resources(JOB),
        params:
            **params(JOB),
        shell:
            SCRIPT


rule gallery:
    """A study's own contact sheets."""
    input:
        **inputs(reporting.gallery),
    output:
        FOLDER.gallery("{study}"),
    log:
        FOLDER.log("gallery", "{study}"),
    conda:
        environment_file()
    threads: threads(reporting.gallery)
    resources:
        **resources(reporting.gallery),
    params:
        **params(reporting.gallery),
    shell:
        SCRIPT


rule thumbnails:
    """Small pictures of the images, for the report."""
    input:
        **inputs(reporting.thumbnails),
    output:
        FOLDER.thumbnails,
    log:
        FOLDER.log("thumbnails"),
    conda:
        environment_file()
    threads: threads(reporting.thumbnails)
    resources:
        **resources(reporting.thumbnails),
    params:
        **params(reporting.thumbnails),
    shell:
        SCRIPT


rule explore:
    """Every method's clusters, the maps, and what is odd in the collection."""
    input:
        **inputs(reporting.explore),
    output:
        FOLDER.explorer,
    log:
        FOLDER.log("explore"),
    conda:
        environment_file()
    threads: threads(reporting.explore)
    resources:
        **resources(reporting.explore),
    params:
        **params(reporting.explore),
    shell:
        SCRIPT


rule publish:
    input:
        **inputs(reporting.publish),
    output:
        for_report(FOLDER.published, "Collection"),
    log:
        FOLDER.log("publish"),
    localrule: True
    conda:
        environment_file()
    threads: 1
    resources:
        **resources(reporting.publish),
    params:
        **params(reporting.publish),
    shell:
        SCRIPT


rule summarise:
    """Tables, tests and figures over all the collections."""
    input:
        **inputs(plan_summary),
    output:
        SUMMARY_PAGES,
        RANKS,
    log:
        SUMMARY.log("summarise"),
    localrule: True
    conda:
        environment_file()
    threads: 1
    resources:
        **resources(plan_summary),
    params:
        **params(plan_summary),
    shell:
        SCRIPT
