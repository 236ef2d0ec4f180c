# The committed reference: checking a run against it, and renewing it.


rule verify:
    """Run the paper on Wang, and fail if it differs from results/reference."""
    input:
        summary="results/wang/work/summary.json",
        after=finished,
    log:
        "results/wang/logs/verify.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=600,
        runtime=10,
    params:
        **job("verify", lambda w: {"reference": str(REFERENCE)}),
    shell:
        SCRIPT


rule reference:
    """Renew results/reference from the photos."""
    input:
        summary="results/wang/work/summary.json",
        copies=reference_files,
        after=finished,
    log:
        "results/wang/logs/reference.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=600,
        runtime=10,
    params:
        **job("renew_reference", renewing),
    shell:
        SCRIPT
