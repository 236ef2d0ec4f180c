# Tables and figures for each study, then one report and one LaTeX document for the collection.


for STUDY_NAME, STUDY in STUDIES.items():

    rule:
        name:
            f"tabulate_{STUDY_NAME}"
        input:
            evidence=[f"results/{{collection}}/{name}" for name in STUDY.evidence],
            after=ancient(images),
        output:
            section=f"results/{{collection}}/work/{STUDY_NAME}/section.json",
            tables=marked(tables_of(STUDY_NAME), STUDY_NAME),
            figures=figures_of(STUDY_NAME, "csv"),
        log:
            f"results/{{collection}}/logs/tabulate/{STUDY_NAME}.log",
        group:
            grouped("results")
        conda:
            ENVIRONMENT
        threads: 1
        resources:
            **needs(),
        params:
            **job(
                "tabulate",
                tabulating(STUDY_NAME),
                module_digest(f"hscbench.reporting.{STUDY_NAME}.section"),
            ),
        shell:
            SCRIPT

    rule:
        name:
            f"draw_{STUDY_NAME}"
        input:
            data=figures_of(STUDY_NAME, "csv"),
        output:
            pictures=marked(figures_of(STUDY_NAME, *SETTINGS.figure_formats, "png"), STUDY_NAME),
        log:
            f"results/{{collection}}/logs/draw/{STUDY_NAME}.log",
        group:
            grouped("results")
        conda:
            ENVIRONMENT
        threads: 1
        resources:
            **needs(),
        params:
            **job(
                "draw",
                drawing(STUDY_NAME),
                module_digest(f"hscbench.reporting.{STUDY_NAME}.figures"),
            ),
        shell:
            SCRIPT


rule gallery:
    input:
        unpack(gallery_inputs),
        images=images,
        members=ancient(members),
    output:
        gallery="results/{collection}/work/{study,paper|leaderboard}/gallery.json",
        sheets=directory("results/{collection}/sheets/{study}"),
    log:
        "results/{collection}/logs/gallery/{study}.log",
    priority: -1  # last, where it fills the core that scoring and drawing leave idle
    group:
        grouped("results")
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs(),
    params:
        **job("gallery", lambda w: {"metrics": plan(w).metrics(w.study)}, content),
    shell:
        SCRIPT


rule keyword_sheets:
    input:
        files=rules.scan.output.files,
        labels=rules.keyword_classes.output.labels,
        named=rules.keyword_classes.output.named,
    output:
        gallery="results/{collection}/work/keywords/gallery.json",
        sheets=directory("results/{collection}/sheets/keywords"),
    log:
        "results/{collection}/logs/gallery/keywords.log",
    group:
        grouped("results")
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs(),
    params:
        **job("keyword_sheets"),
    shell:
        SCRIPT


# Local, since which studies it covers depends on the targets of this run.
rule publish:
    input:
        unpack(published),
        source=rules.fetch.output.source,
        summary=rules.admit.output.summary,
        audit=rules.audit.output.audit,
    output:
        scores=report(
            "results/{collection}/scores.csv", category="{collection}", subcategory="Collection"
        ),
        provenance="results/{collection}/provenance.json",
        page="results/{collection}/report.html",
        paper="results/{collection}/paper.tex",
        numbers="results/{collection}/numbers.tex",
    log:
        "results/{collection}/logs/publish.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs(),
    params:
        **job(
            "publish",
            lambda w: {
                "name": w.collection,
                "parameters": plan(w).parameters(request().covered[w.collection]),
            },
            TEMPLATES,
        ),
    shell:
        SCRIPT


rule refuse:
    input:
        after=images,
    output:
        never="results/{collection}/work/refused",
    log:
        "results/{collection}/logs/refuse.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs(),
    params:
        **job("refuse", lambda w: {"reason": refusal(w)}),
    shell:
        SCRIPT


rule rank:
    input:
        scores=expand(rules.evaluate_leaderboard.output.scores, collection=RUN.chosen),
        after=expand(rules.publish.output.page, collection=RUN.chosen),
    output:
        tables=multiext("results/summary/ranks", ".csv", ".md", ".tex"),
    log:
        "results/summary/logs/rank.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=600,
        runtime=10,
    params:
        **job("rank"),
    shell:
        SCRIPT
