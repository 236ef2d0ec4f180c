# From a folder, an archive or a download to images.csv and audit.csv.


rule fetch:
    input:
        after=RECORDS,
    output:
        source=WORK + "/source.json",
    log:
        LOGS + "/fetch.log",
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
        files=WORK + "/files.json",
    log:
        LOGS + "/scan.log",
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
        audit=report(OUT + "/audit.csv", category="{collection}", subcategory="Collection"),
        labelled=WORK + "/labelled.json",
    log:
        LOGS + "/audit.log",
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
        images=OUT + "/images.csv",
        members=WORK + "/members.json",
        summary=WORK + "/summary.json",
    log:
        LOGS + "/admit.log",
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
