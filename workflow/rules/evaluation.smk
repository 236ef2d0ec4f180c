# The stage that compares clusters with the labels.

from hscbench.evaluation.paper import BASELINE_PAIRS, PAPER_FEATURES


rule score:
    """Every method at every seed."""
    input:
        fits=each(
            "results/{collection}/work/fits/{pair.feature}/{pair.algorithm}.npz", pair=Plan.pairs
        ),
        images="results/{collection}/images.csv",
    output:
        scores=in_report(["results/{collection}/scores.csv"], "Collection")[0],
        unrounded="results/{collection}/work/scores.json",
    log:
        "results/{collection}/logs/score.log",
    localrule: RUN.is_small
    conda:
        environment()
    resources:
        mem_mb=memory(costs.reporting),
        runtime=minutes(costs.reporting),
    params:
        pairs=planned(Plan.scored_pairs),
        metrics=planned(parameters.metrics),
        needs=untracked(Plan.needs),
        revision=revision("score"),
    script:
        "../../scripts/score.py"


rule readings:
    """The paper's claims under one family of other readings, for the target sensitivity."""
    input:
        features=expand("results/{{collection}}/features/{feature}.npy", feature=PAPER_FEATURES),
        fits=[*map(Folder("{collection}").fit, BASELINE_PAIRS)],
        images="results/{collection}/images.csv",
    output:
        verdicts="results/{collection}/work/sensitivity/{family}.csv",
    log:
        "results/{collection}/logs/readings/{family}.log",
    conda:
        environment()
    resources:
        mem_mb=memory(costs.dense_study),
        runtime=minutes(costs.dense_study),
    params:
        context=planned(partial(parameters.context, name="sensitivity")),
        experiment=planned(Plan.experiment),
        needs=untracked(Plan.needs),
        revision=revision("readings"),
    script:
        "../../scripts/readings.py"


rule sweep_sigma:
    """Spectral clustering over a range of σ, for the target sigma."""
    input:
        feature=f"results/{{collection}}/features/{SETTINGS.sigma_feature}.npy",
        images="results/{collection}/images.csv",
    output:
        sweeps="results/{collection}/work/sigma/sweeps.json",
    log:
        "results/{collection}/logs/sweep_sigma.log",
    conda:
        environment()
    resources:
        mem_mb=memory(costs.reporting),
        runtime=minutes(costs.reporting),
    params:
        context=planned(partial(parameters.context, name="sigma")),
        experiment=planned(Plan.experiment),
        needs=untracked(Plan.needs),
        revision=revision("sweep_sigma"),
    script:
        "../../scripts/sweep_sigma.py"


rule keyword_classes:
    """Reference classes from the images' keywords."""
    input:
        scan="results/{collection}/work/images/scan.json",
        shards=each("results/{collection}/work/images/shards/built.in/{shard}", shard=Plan.shards),
    output:
        labels="results/{collection}/keyword_labels.csv",
        sizes="results/{collection}/work/keywords/sizes.csv",
        names="results/{collection}/work/keywords/named.csv",
    log:
        "results/{collection}/logs/keyword_classes.log",
    conda:
        environment()
    threads: 4
    resources:
        mem_mb=memory(costs.dense_study),
        runtime=minutes(costs.dense_study),
    params:
        settings=planned(parameters.keywords),
        revision=revision("keyword_classes"),
    script:
        "../../scripts/keyword_classes.py"
