# From a folder, an archive or a URL to images.csv and audit.csv.


rule download:
    """Local, since compute nodes often have no network. An archive is unpacked in photos/."""
    input:
        records=RECORDS_KEPT,
    output:
        source="results/{collection}/work/images/source.json",
    log:
        "results/{collection}/logs/download.log",
    localrule: True
    conda:
        environment()
    params:
        settings=planned(parameters.supply),
        revision=revision("download"),
    script:
        "../../scripts/download.py"


rule scan:
    """List the files, and take the checksum of each."""
    input:
        source="results/{collection}/work/images/source.json",
    output:
        scan="results/{collection}/work/images/scan.json",
        options="results/{collection}/work/images/options.json",
    log:
        "results/{collection}/logs/scan.log",
    priority: 1  # a fault in any collection shows before hours are spent on another
    conda:
        environment()
    threads: 4
    resources:
        mem_mb=memory(costs.scan),
        runtime=minutes(costs.scan),
    params:
        settings=planned(parameters.listing),
        labelling=untracked(parameters.early_labelling),
        needs=untracked(Plan.needs),
        revision=revision("scan"),
    script:
        "../../scripts/scan.py"


rule audit:
    """Each file's status. It is a job of its own, so that it outlasts a refusal of the images."""
    input:
        scan="results/{collection}/work/images/scan.json",
        shards=each("results/{collection}/work/images/shards/built.in/{shard}", shard=Plan.shards),
        keyword_labels=each("{file}", file=Plan.keyword_labels),
    output:
        audit="results/{collection}/audit.csv",
        files="results/{collection}/work/images/files.json",
    log:
        "results/{collection}/logs/audit.log",
    localrule: True
    conda:
        environment()
    params:
        settings=planned(parameters.labelling),
        revision=revision("audit"),
    script:
        "../../scripts/audit.py"


rule images:
    """The images that every method sees, with their labels."""
    input:
        files="results/{collection}/work/images/files.json",
    output:
        images="results/{collection}/images.csv",
        info="results/{collection}/work/images/info.json",
        content="results/{collection}/work/content.txt",
    log:
        "results/{collection}/logs/images.log",
    localrule: True
    conda:
        environment()
    params:
        skip_unreadable=SETTINGS.skip_unreadable,
        needs=untracked(Plan.needs),
        revision=revision("images"),
    script:
        "../../scripts/images.py"
