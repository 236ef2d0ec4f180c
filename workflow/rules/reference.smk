# The committed reference: checking a run against it, and renewing it.


rule verify:
    """Run the paper on Wang, and fail if it differs from results/reference."""
    input:
        **inputs(reporting.verify),
    log:
        Folder(REFERENCE_COLLECTION).log("verify"),
    localrule: True
    conda:
        environment_file()
    threads: 1
    resources:
        **resources(reporting.verify),
    params:
        **params(reporting.verify),
    shell:
        SCRIPT


rule reference:
    """Renew results/reference from the photos."""
    input:
        **inputs(reporting.renew_reference),
    log:
        Folder(REFERENCE_COLLECTION).log("reference"),
    localrule: True
    conda:
        environment_file()
    threads: 1
    resources:
        **resources(reporting.renew_reference),
    params:
        **params(reporting.renew_reference),
    shell:
        SCRIPT
