# The only stage that sees the labels. It writes the tables, and the CSV file of each figure.


rule keyword_classes:
    input:
        **inputs(datasets.keyword_classes),
    output:
        FOLDER.keyword_labels,
        FOLDER.keyword_sizes,
        FOLDER.keyword_names,
    log:
        FOLDER.log("keyword_classes"),
    conda:
        environment_file()
    threads: threads(datasets.keyword_classes)
    resources:
        **resources(datasets.keyword_classes),
    params:
        **params(datasets.keyword_classes),
    shell:
        SCRIPT


rule study_part:
    input:
        **inputs(reporting.study_part),
    output:
        FOLDER.study_part("{study}", "{part}"),
    log:
        FOLDER.log("study_part", "{study}", "{part}"),
    conda:
        environment_file()
    threads: threads(reporting.study_part)
    resources:
        **resources(reporting.study_part),
    params:
        **params(reporting.study_part),
    shell:
        SCRIPT


for NAME, STUDY in STUDIES.items():
    JOB = partial(reporting.tabulate, study=NAME)

    rule:
        name:
            f"tabulate_{NAME}"
        input:
            **inputs(JOB),
        output:
            FOLDER.section(NAME),
            for_report(STUDY.tabulated(FOLDER), NAME),
            [FOLDER.study_scores(NAME)] if STUDY.scored else [],
        log:
            FOLDER.log("tabulate", NAME),
        conda:
            environment_file()
        threads: threads(JOB)
        resources:
            **resources(JOB),
        params:
            **params(JOB),
        shell:
            SCRIPT
