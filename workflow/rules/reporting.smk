# Tables and figures, then one report and one LaTeX document for each collection.

TABLES, FIGURES = RUN.of_studies("tables"), RUN.of_studies("figures")


rule tables:
    """Each study's tables, and the CSV file behind each of its figures."""
    input:
        scores="results/{collection}/work/scores.json",
        fits=each(
            "results/{collection}/work/fits/{pair.feature}/{pair.algorithm}.npz", pair=Plan.pairs
        ),
        images="results/{collection}/images.csv",
        options="results/{collection}/work/images/options.json",
        features=each("results/{collection}/features/{name}.npy", name=Plan.clustered_features),
        others=each("results/{collection}/{file}", file=Plan.study_inputs),
        listed=output_list("tables"),
    output:
        tables=in_report(
            expand("results/{{collection}}/tables/{name}.{form}", name=TABLES, form=TABLE_FORMATS),
            "Tables",
        ),
        figure_data=expand("results/{{collection}}/figures/{name}.csv", name=FIGURES),
        other_files=expand("results/{{collection}}/{file}", file=RUN.of_studies("other_files")),
        sections=expand(
            "results/{{collection}}/work/{study}/section.json", study=RUN.of_any(Plan.studies)
        ),
    log:
        "results/{collection}/logs/tables.log",
    conda:
        environment()
    resources:
        mem_mb=memory(costs.reporting),
        runtime=minutes(costs.reporting),
    params:
        contexts=planned(parameters.contexts),
        with_pictures=SETTINGS.thumbnails,
        needs=untracked(Plan.needs),
        revision=revision("tables"),
    script:
        "../../scripts/tables.py"


rule figures:
    """Each from its CSV file."""
    input:
        data=each("results/{collection}/figures/{name}.csv", name=Plan.figures),
        sections=each("results/{collection}/work/{study}/section.json", study=Plan.studies),
        listed=output_list("figures"),
    output:
        figures=in_report(
            expand(
                "results/{{collection}}/figures/{name}.{form}",
                name=FIGURES,
                form=SETTINGS.figure_formats,
            ),
            "Figures",
        ),
        pictures=expand("results/{{collection}}/work/figures/{name}.png", name=FIGURES),
    log:
        "results/{collection}/logs/figures.log",
    localrule: True
    conda:
        environment()
    params:
        studies=planned(Plan.studies),
        look=LOOK,
        formats=SETTINGS.figure_formats,
        revision=revision("figures", "reporting/*/figures.py"),
    script:
        "../../scripts/figures.py"


rule thumbnails:
    """Small pictures for the report, and the near-duplicates among all the images."""
    input:
        content="results/{collection}/work/content.txt",
        files="results/{collection}/work/images/files.json",
        options="results/{collection}/work/images/options.json",
    output:
        thumbnails="results/{collection}/work/thumbnails.npz",
        duplicates="results/{collection}/duplicates.csv",
    log:
        "results/{collection}/logs/thumbnails.log",
    conda:
        environment()
    threads: 1 if RUN.is_small else 4
    resources:
        mem_mb=memory(costs.thumbnails),
        runtime=minutes(costs.thumbnails),
    params:
        with_pictures=SETTINGS.thumbnails,
        revision=revision("thumbnails"),
    script:
        "../../scripts/thumbnails.py"


rule explore:
    """Every method's clusters, the maps, what is odd in the collection, and sheets/."""
    input:
        sections=each("results/{collection}/work/{study}/section.json", study=Plan.studies),
        fits=each(
            "results/{collection}/work/fits/{pair.feature}/{pair.algorithm}.npz", pair=Plan.pairs
        ),
        features=each("results/{collection}/work/features/{name}.npz", name=Plan.features),
        images="results/{collection}/images.csv",
        thumbnails="results/{collection}/work/thumbnails.npz",
        duplicates="results/{collection}/duplicates.csv",
        options="results/{collection}/work/images/options.json",
    output:
        explorer="results/{collection}/work/explorer.json",
        outliers="results/{collection}/outliers.csv",
        doubtful_labels="results/{collection}/doubtful_labels.csv",
        maps="results/{collection}/map.csv",
    log:
        "results/{collection}/logs/explore.log",
    conda:
        environment()
    threads: 1 if RUN.is_small else 4
    resources:
        mem_mb=memory(costs.reporting),
        runtime=minutes(costs.reporting),
    params:
        studies=planned(Plan.studies),
        metrics=planned(parameters.metrics),
        with_pictures=SETTINGS.thumbnails,
        revision=revision("explore"),
    script:
        "../../scripts/explore.py"


rule report:
    """One page, one LaTeX document, and where their numbers came from."""
    input:
        sections=each("results/{collection}/work/{study}/section.json", study=Plan.studies),
        pictures=each("results/{collection}/work/figures/{name}.png", name=Plan.figures),
        explorer=each("{file}", file=Plan.explorer),
        features=each("results/{collection}/work/features/{name}.npz", name=Plan.features),
        scores="results/{collection}/scores.csv",
        audit="results/{collection}/audit.csv",
        source="results/{collection}/work/images/source.json",
    output:
        page=in_report(["results/{collection}/report.html"], "Collection")[0],
        paper="results/{collection}/paper.tex",
        numbers="results/{collection}/numbers.tex",
        provenance="results/{collection}/provenance.json",
    log:
        "results/{collection}/logs/report.log",
    localrule: True
    conda:
        environment()
    params:
        settings=planned(parameters.settings),
        formats=SETTINGS.figure_formats,
        needs=untracked(Plan.needs),
        revision=revision("report", "reporting/templates/*.*"),
    script:
        "../../scripts/report.py"


rule summary:
    """Tables, tests and figures over all the collections."""
    input:
        scores=expand("results/{name}/work/leaderboard/scores.csv", name=RUN.summarised),
        provenance=expand("results/{name}/provenance.json", name=RUN.summarised),
        listed=SUMMARY.output_list("summary"),
    output:
        pages=expand(
            "results/summary/{file}",
            file=["report.html", "paper.tex", "numbers.tex", "scores.csv"],
        ),
        ranks=expand("results/summary/ranks.{form}", form=TABLE_FORMATS),
        tables=expand(
            "results/summary/tables/{name}.{form}", name=RUN.summary_tables(), form=TABLE_FORMATS
        ),
        figures=expand(
            "results/summary/figures/{name}.{form}",
            name=SUMMARY_FIGURES,
            form=["csv", *SETTINGS.figure_formats],
        ),
    log:
        "results/summary/logs/summary.log",
    localrule: True
    conda:
        environment()
    params:
        studies={name: RUN.plans[name].studies() for name in RUN.summarised},
        look=LOOK,
        formats=SETTINGS.figure_formats,
        revision=revision(
            "summary", "reporting/templates/*.*", "reporting/*/figures.py", folder=SUMMARY
        ),
    script:
        "../../scripts/summary.py"
