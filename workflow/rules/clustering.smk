# Cluster labels. A job's threads are workers that share out its methods. Each method runs on one
# thread, so that its labels and times do not depend on --cores.


rule count:
    """Where k is not given, choose it for the methods that cannot."""
    input:
        **inputs(methods.count),
    output:
        FOLDER.receipt("count", "{batch}"),
    log:
        FOLDER.log("count", "{batch}"),
    conda:
        environment_file()
    threads: threads(methods.count)
    resources:
        **resources(methods.count),
    params:
        **params(methods.count),
    shell:
        SCRIPT


rule cluster:
    """Write clusters/<feature>/<algorithm>.csv for a batch of methods."""
    input:
        **inputs(methods.cluster),
    output:
        FOLDER.receipt("cluster", "{batch}"),
    log:
        FOLDER.log("cluster", "{batch}"),
    conda:
        get_algorithm_environment
    threads: threads(methods.cluster)
    resources:
        **resources(methods.cluster),
    params:
        **params(methods.cluster),
    shell:
        SCRIPT


rule single_file:
    """Lets a file that a batch writes be a target."""
    input:
        **inputs(methods.single_file),
    output:
        update(FOLDER.root / "{file}"),
    log:
        FOLDER.log("single_file", "{file}"),
    wildcard_constraints:
        file=r"(features|distances)/[\w-]+\.npy|(clusters/[\w-]+/[\w(=,.+)-]+|images|audit)\.csv",
    localrule: True
    conda:
        environment_file()
    threads: 1
    resources:
        **resources(methods.single_file),
    params:
        **params(methods.single_file),
    shell:
        SCRIPT
