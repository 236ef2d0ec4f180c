# The only stage that sees the labels. It writes the CSV files that reporting reads.


rule evaluate_paper:
    input:
        unpack(lambda w: runs_of(w, plan(w).pairs("paper"))),
        distances=lambda w: of(
            w, "results/{collection}/distances/{name}.npy", name=plan(w).features("paper")
        ),
        images=images,
    output:
        claims=report(
            "results/{collection}/claims.csv", category="{collection}", subcategory="paper"
        ),
        scores="results/{collection}/work/paper/scores.csv",
        clusters="results/{collection}/work/paper/clusters.csv",
        neighbours="results/{collection}/work/paper/neighbours.csv",
    log:
        "results/{collection}/logs/evaluate/paper.log",
    group:
        grouped("results")
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs(Cost(matrices=1, seconds_per_image=0.02)),
    params:
        **job("evaluate_paper", judging),
    shell:
        SCRIPT


rule evaluate_leaderboard:
    input:
        unpack(lambda w: runs_of(w, plan(w).pairs("leaderboard"))),
        features=lambda w: features_of(w, plan(w).features("leaderboard")),
        images=images,
    output:
        scores="results/{collection}/work/leaderboard/scores.csv",
        subsamples="results/{collection}/work/leaderboard/subsamples.csv",
        clusters="results/{collection}/work/leaderboard/clusters.csv",
    log:
        "results/{collection}/logs/evaluate/leaderboard.log",
    group:
        grouped("results")
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs(Cost(copies=1, seconds_per_image=0.02)),
    params:
        **job(
            "evaluate_leaderboard",
            lambda w: {"repeats": plan(w).repeats, "metrics": plan(w).metrics("leaderboard")},
        ),
    shell:
        SCRIPT


rule evaluate_sensitivity:
    input:
        unpack(lambda w: runs_of(w, BASELINE_PAIRS)),
        features=lambda w: features_of(w, ["ehd", "ehd80"]),
        images=images,
    output:
        verdicts="results/{collection}/work/sensitivity/{part}.csv",
    log:
        "results/{collection}/logs/evaluate/sensitivity/{part}.log",
    wildcard_constraints:
        part=one_of(SENSITIVITY_PARTS),
    group:
        grouped("results")
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs(Cost(matrices=3, seconds_per_million_pairs=100)),
    params:
        **job(
            "evaluate_sensitivity",
            lambda w: judging(w) | {"metrics": plan(w).metrics("sensitivity")},
        ),
    shell:
        SCRIPT


rule evaluate_sigma:
    input:
        features=lambda w: features_of(w, SETTINGS.sigma_feature)[0],
        images=images,
    output:
        sweep="results/{collection}/work/sigma/sweep.csv",
    log:
        "results/{collection}/logs/evaluate/sigma.log",
    group:
        grouped("results")
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs(),
    params:
        **job(
            "evaluate_sigma",
            lambda w: {
                "metric": methods(w).features[SETTINGS.sigma_feature].metric,
                "clusters": plan(w).summary["clusters"],
                "seed": SETTINGS.seed,
            },
        ),
    shell:
        SCRIPT


rule evaluate_shapes:
    input:
        after=RECORDS,
    output:
        steps="results/{collection}/work/sigma/steps.csv",
        contrast="results/{collection}/work/sigma/contrast.csv",
        shapes="results/{collection}/work/sigma/shapes.csv",
    log:
        "results/{collection}/logs/evaluate/shapes.log",
    group:
        grouped("results")
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs(),
    params:
        **job("evaluate_shapes"),
    shell:
        SCRIPT


rule keyword_classes:
    input:
        files=rules.scan.output.files,
        keywords=lambda w: methods(w).collection.keywords,
        thesaurus=lambda w: list(filter(None, [methods(w).collection.thesaurus])),
    output:
        labels="results/{collection}/keyword_labels.csv",
        sizes="results/{collection}/work/keywords/sizes.csv",
        named="results/{collection}/work/keywords/named.csv",
    log:
        "results/{collection}/logs/evaluate/keywords.log",
    conda:
        ENVIRONMENT
    threads: threads_by_size
    resources:
        **needs(Cost(matrices=2, seconds_per_million_pairs=1)),
    params:
        **job(
            "keyword_classes",
            lambda w: {"options": keyword_options(SETTINGS)},
            table_digest("keywords", "thesaurus"),
        ),
    shell:
        SCRIPT
