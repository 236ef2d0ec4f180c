# A matrix for each feature, and its distances. A job takes a batch, and its output is a receipt:
# see hscbench.support.tasks.


rule fetch_model:
    input:
        **inputs(methods.fetch_model),
    output:
        FOLDER.receipt("fetch_model", "{batch}"),
    log:
        FOLDER.log("fetch_model", "{batch}"),
    priority: 1
    localrule: True
    conda:
        get_extractor_environment
    threads: 1
    resources:
        **resources(methods.fetch_model),
    params:
        **params(methods.fetch_model),
    shell:
        SCRIPT


rule extract:
    """Decode a shard once, for all the features of the batch."""
    input:
        **inputs(methods.extract),
    output:
        FOLDER.receipt("extract", "{shard}", "{batch}"),
    log:
        FOLDER.log("extract", "{batch}", "{shard}"),
    conda:
        get_extractor_environment
    threads: threads(methods.extract)
    resources:
        **resources(methods.extract),
    params:
        **params(methods.extract),
    shell:
        SCRIPT


rule gather:
    """Write features/<name>.npy and distances/<name>.npy."""
    input:
        **inputs(methods.gather),
    output:
        FOLDER.receipt("gather", "{batch}"),
    log:
        FOLDER.log("gather", "{batch}"),
    conda:
        environment_file()
    threads: threads(methods.gather)
    resources:
        **resources(methods.gather),
    params:
        **params(methods.gather),
    shell:
        SCRIPT
