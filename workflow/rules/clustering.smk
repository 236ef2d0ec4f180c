# Cluster labels. One job loops over a method's seeds and subsamples, always on one thread, so
# that its labels and times do not depend on --cores.


rule cluster:
    input:
        features="results/{collection}/features/{feature}.npy",
        distances=distances_if_read,
        images=ancient(images),
    output:
        labels="results/{collection}/clusters/{feature}/{algorithm}.csv",
        record="results/{collection}/work/runs/{feature}/{algorithm}.npz",
    log:
        "results/{collection}/logs/cluster/{feature}/{algorithm}.log",
    wildcard_constraints:
        feature=one_of(EXTRACTED | COMBINED | IMPORTED),
    group:
        grouped("clusters")
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs(clustering_cost),
    params:
        **job(
            "cluster",
            lambda w: {
                "clusterer": methods(w).clusterer(w.algorithm, w.feature),
                "repeats": plan(w).repeats,
            },
            content,
        ),
    shell:
        SCRIPT


rule import_clusters:
    input:
        table=lambda w: methods(w).collection.cluster_tables[w.algorithm],
        members=ancient(members),
        after=RECORDS,
    output:
        labels="results/{collection}/clusters/external/{algorithm}.csv",
        record="results/{collection}/work/runs/external/{algorithm}.npz",
    log:
        "results/{collection}/logs/import_clusters/{algorithm}.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs(),
    params:
        **job("import_clusters", depends_on=imported("algorithm")),
    shell:
        SCRIPT
