# From a folder, an archive or a download to images.csv and audit.csv.


rule fetch:
    """Local, since compute nodes often have no network."""
    input:
        **inputs(datasets.fetch),
    output:
        FOLDER.source,
    log:
        FOLDER.log("fetch"),
    localrule: True
    conda:
        environment_file()
    threads: 1
    resources:
        **resources(datasets.fetch),
    params:
        **params(datasets.fetch),
    shell:
        SCRIPT


checkpoint scan:
    """List the files, and divide the images into shards."""
    input:
        **inputs(datasets.scan),
    output:
        FOLDER.scan_summary,
    log:
        FOLDER.log("scan"),
    priority: 1  # a fault in any collection shows before hours are spent on another
    conda:
        environment_file()
    threads: threads(datasets.scan)
    resources:
        **resources(datasets.scan),
    params:
        **params(datasets.scan),
    shell:
        SCRIPT


checkpoint admit:
    """Write audit.csv and images.csv, or refuse the collection."""
    input:
        **inputs(datasets.admit),
    output:
        FOLDER.census,
    log:
        FOLDER.log("admit"),
    localrule: True
    conda:
        environment_file()
    threads: 1
    resources:
        **resources(datasets.admit),
    params:
        **params(datasets.admit),
    shell:
        SCRIPT


rule refuse:
    """Fail with the reason why what is asked cannot be made of these images."""
    input:
        **inputs(datasets.refuse),
    output:
        FOLDER.refusal("{after}"),
    log:
        FOLDER.log("refuse", "{after}"),
    localrule: True
    conda:
        environment_file()
    threads: 1
    resources:
        **resources(datasets.refuse),
    params:
        **params(datasets.refuse),
    shell:
        SCRIPT
