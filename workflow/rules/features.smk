# A matrix for each feature, and its distances.

PRETRAINED = "|".join(RUN.of_any(Plan.pretrained_batches)) or "(?!)"


rule download_model:
    """One that cannot be had stops the run before any image is read."""
    input:
        source="results/{collection}/work/images/source.json",
    output:
        vector="results/{collection}/work/images/models/{batch}.npy",
    log:
        "results/{collection}/logs/download_model/{batch}.log",
    localrule: True
    conda:
        get_model_environment
    params:
        extractor=planned(parameters.model),
        revision=revision("download_model"),
    script:
        "../../scripts/download_model.py"


rule extract:
    """Describe a shard's images by a batch of features. Those in the cache are not read again."""
    input:
        scan="results/{collection}/work/images/scan.json",
        options="results/{collection}/work/images/options.json",
        models=each("results/{collection}/work/images/models/{model}.npy", model=Plan.models),
    output:
        vectors=directory("results/{collection}/work/images/shards/{batch}/{shard}"),
    log:
        "results/{collection}/logs/extract/{batch}/{shard}.log",
    conda:
        get_model_environment
    threads: lambda wildcards: ask(costs.extraction_threads, wildcards)
    resources:
        mem_mb=memory(costs.extract),
        runtime=minutes(costs.extract),
    params:
        settings=planned(parameters.extraction),
        forced=forced("extract"),
        revision=revision("extract"),
    script:
        "../../scripts/extract.py"


use rule extract as embed with:
    # The same for a pretrained model. It is a rule of its own, so that it alone can get a GPU.
    wildcard_constraints:
        batch=PRETRAINED,
    params:
        settings=planned(parameters.extraction),
        forced=forced("embed"),
        revision=revision("embed", script="extract"),


ruleorder: embed > extract


rule features:
    """Join the shards' vectors, fit a feature on the whole collection, or import one."""
    input:
        shards=get_shards,
        parts=each("results/{collection}/features/{part}.npy", part=Plan.parts),
        content="results/{collection}/work/content.txt",
        files="results/{collection}/work/images/files.json",
        options="results/{collection}/work/images/options.json",
        listed=output_list("features"),
    output:
        matrices=expand("results/{{collection}}/features/{feature}.npy", feature=FEATURES),
        notes=expand("results/{{collection}}/work/features/{feature}.npz", feature=FEATURES),
    log:
        f"results/{{collection}}/logs/features/{PART}.log",
    conda:
        environment()
    threads: lambda wildcards: ask(costs.feature_threads, wildcards)
    resources:
        mem_mb=memory(costs.features),
        runtime=minutes(costs.features),
    params:
        settings=planned(parameters.features),
        forced=forced("features", "extract", "embed"),
        revision=revision("features"),
    script:
        "../../scripts/features.py"


rule distances:
    """Between all pairs of images, for the algorithms that read them."""
    input:
        features=each("results/{collection}/features/{name}.npy", name=Plan.distances),
        listed=output_list("distances"),
    output:
        distances=expand("results/{{collection}}/distances/{feature}.npy", feature=WITH_DISTANCES),
    log:
        f"results/{{collection}}/logs/distances/{PART}.log",
    conda:
        environment()
    threads: 1 if RUN.is_small else 8
    resources:
        mem_mb=memory(costs.distances),
        runtime=minutes(costs.distances),
    params:
        settings=planned(parameters.distances),
        revision=revision("distances"),
    script:
        "../../scripts/distances.py"
