# A matrix of descriptors for each feature, and its distances. The list of images is `ancient`:
# a shard is named by its images' content, so it reruns only when that changes.


rule fetch_model:
    output:
        ready=WORK + "/shards/{feature,dinov2}/model_ready",
    log:
        LOGS + "/fetch_model/{feature}.log",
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
        vectors=WORK + "/shards/{feature}/{shard,[0-9a-f]+}.npy",
    log:
        LOGS + "/extract/{feature}/{shard}.log",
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
        features=OUT + "/features/{feature}.npy",
    log:
        LOGS + "/gather/{feature}.log",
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
        features=OUT + "/features/{feature}.npy",
    log:
        LOGS + "/combine/{feature}.log",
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
        features=OUT + "/features/{feature}.npy",
    log:
        LOGS + "/import_features/{feature}.log",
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
        features=OUT + "/features/{feature}.npy",
    output:
        distances=OUT + "/distances/{feature}.npy",
    log:
        LOGS + "/distances/{feature}.log",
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
