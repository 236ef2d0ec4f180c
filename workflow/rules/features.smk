# A matrix of descriptors for each feature, and its distances. The list of images is `ancient`:
# a shard is named by its images' content, so it reruns only when that changes.


rule fetch_model:
    output:
        ready="results/{collection}/work/shards/{feature,dinov2}/model_ready",
    log:
        "results/{collection}/logs/fetch_model/{feature}.log",
    localrule: True
    conda:
        extractor_environment
    threads: 1
    resources:
        **needs(extraction_cost),
    params:
        **job("fetch_model", extractor),
    shell:
        SCRIPT


rule extract:
    input:
        members=ancient(members),
        after=before_extraction,
    output:
        vectors="results/{collection}/work/shards/{feature}/{shard,[0-9a-f]+}.npy",
    log:
        "results/{collection}/logs/extract/{feature}/{shard}.log",
    group:
        grouped("features")
    conda:
        extractor_environment
    threads: 1
    resources:
        **needs(extraction_cost),
    params:
        **job("extract", lambda w: extractor(w) | {"shard": w.shard}),
    shell:
        SCRIPT


rule gather:
    input:
        unpack(shards_or_stored),
        members=ancient(members),
        after=RECORDS,
    output:
        features="results/{collection}/features/{feature}.npy",
    log:
        "results/{collection}/logs/gather/{feature}.log",
    wildcard_constraints:
        feature=one_of(EXTRACTED),
    group:
        grouped("features")
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs(),
    params:
        **job("gather", extractor, content),
    shell:
        SCRIPT


rule combine:
    input:
        parts=lambda w: features_of(w, methods(w).features[w.feature].parts),
    output:
        features="results/{collection}/features/{feature}.npy",
    log:
        "results/{collection}/logs/combine/{feature}.log",
    wildcard_constraints:
        feature=one_of(COMBINED),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs(),
    params:
        **job("combine", extractor),
    shell:
        SCRIPT


rule import_features:
    input:
        table=lambda w: methods(w).collection.feature_tables[w.feature],
        members=ancient(members),
        after=RECORDS,
    output:
        features="results/{collection}/features/{feature}.npy",
    log:
        "results/{collection}/logs/import_features/{feature}.log",
    wildcard_constraints:
        feature=one_of(IMPORTED),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs(Cost(copies=20)),
    params:
        **job("import_features", depends_on=imported("feature")),
    shell:
        SCRIPT


rule distances:
    input:
        features="results/{collection}/features/{feature}.npy",
    output:
        distances="results/{collection}/distances/{feature}.npy",
    log:
        "results/{collection}/logs/distances/{feature}.log",
    group:
        grouped("features")
    conda:
        ENVIRONMENT
    threads: threads_by_size
    resources:
        **needs(Cost(copies=6, matrices=1, seconds_per_million_pairs=1)),
    params:
        **job("distances", lambda w: {"metric": methods(w).features[w.feature].metric}),
    shell:
        SCRIPT
