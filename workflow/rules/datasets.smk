# From a folder, an archive or a download to images.csv and audit.csv.


rule fetch:
    input:
        after=RECORDS,
    output:
        source="results/{collection}/work/source.json",
    log:
        "results/{collection}/logs/fetch.log",
    localrule: True  # compute nodes often have no network
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs(),
    params:
        **job("fetch", lambda w: RUN.fetching(w.collection)),
    shell:
        SCRIPT


rule scan:
    input:
        source=rules.fetch.output.source,
    output:
        files="results/{collection}/work/files.json",
    log:
        "results/{collection}/logs/scan.log",
    priority: 1  # a fault in any collection shows before hours are spent on another
    conda:
        ENVIRONMENT
    threads: 8
    resources:
        **needs(Cost(seconds_per_image=0.2, extra_mb=1000)),
    params:
        **job(
            "scan",
            lambda w: {
                "memory": f"results/{w.collection}/work/last_scan.json",
                "reader": module_digest("hscbench.datasets.scan"),
                "is_wang": w.collection == "wang",
                "limits": SETTINGS.model_dump(include={"max_side", "max_pixels", "max_files"}),
            },
        ),
    shell:
        SCRIPT


# It succeeds whatever the scan found, so that audit.csv is there when `admit` refuses.
rule audit:
    input:
        files=rules.scan.output.files,
        table=label_table,
    output:
        audit=report(
            "results/{collection}/audit.csv", category="{collection}", subcategory="Collection"
        ),
        labelled="results/{collection}/work/labelled.json",
    log:
        "results/{collection}/logs/audit.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs(),
    params:
        **job("audit", lambda w: {"labels_from": label_source(w)}, table_digest("labels")),
    shell:
        SCRIPT


checkpoint admit:
    input:
        labelled=rules.audit.output.labelled,
        after=rules.audit.output.audit,
    output:
        images="results/{collection}/images.csv",
        members="results/{collection}/work/members.json",
        summary="results/{collection}/work/summary.json",
    log:
        "results/{collection}/logs/admit.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs(),
    params:
        **job(
            "admit",
            lambda w: {
                "memory": f"results/{w.collection}/work/last_shards.json",
                "skip_unreadable": SETTINGS.skip_unreadable,
                "clusters": methods(w).collection.clusters,
                "shard_size": SETTINGS.shard_size,
            },
        ),
    shell:
        SCRIPT
