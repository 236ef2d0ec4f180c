# Cluster labels. A job's threads are workers that share out its methods. Each method runs on one
# thread, so that its labels and times do not depend on --cores.


rule cluster:
    """Every chosen algorithm on its features. Those in the cache are not run again."""
    input:
        features=each("results/{collection}/features/{name}.npy", name=Plan.clustered_features),
        distances=each("results/{collection}/distances/{name}.npy", name=Plan.distances),
        content="results/{collection}/work/content.txt",
        info="results/{collection}/work/images/info.json",
        listed=output_list("cluster"),
    output:
        labels=expand("results/{{collection}}/clusters/{method}.csv", method=METHODS),
        fits=expand("results/{{collection}}/work/fits/{method}.npz", method=METHODS),
    log:
        f"results/{{collection}}/logs/cluster/{PART}.log",
    conda:
        get_algorithm_environment
    threads: lambda wildcards: min(8, len(ask(Plan.pairs, wildcards)) or 1)
    resources:
        mem_mb=memory(costs.cluster),
        runtime=minutes(costs.cluster),
    params:
        methods=planned(parameters.methods),
        experiment=planned(Plan.experiment),
        needs=untracked(Plan.needs),
        forced=forced("cluster"),
        revision=revision("cluster"),
    script:
        "../../scripts/cluster.py"


rule cluster_subsets:
    """The same on parts of the collection, for the targets scale and imbalance."""
    input:
        features=each("results/{collection}/features/{name}.npy", name=Plan.clustered_features),
        images="results/{collection}/images.csv",
    output:
        scores="results/{collection}/work/{study}/subsets.json",
    log:
        "results/{collection}/logs/cluster_subsets/{study}.log",
    conda:
        get_algorithm_environment
    threads: 4
    resources:
        mem_mb=memory(costs.cluster),
        runtime=minutes(costs.cluster_subsets),
    params:
        levels=planned(parameters.subsets),
        methods=planned(parameters.subset_methods),
        experiment=planned(Plan.experiment),
        needs=untracked(Plan.needs),
        forced=forced("cluster_subsets"),
        revision=revision("cluster_subsets"),
    script:
        "../../scripts/cluster_subsets.py"
