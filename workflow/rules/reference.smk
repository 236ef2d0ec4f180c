# The committed reference: checking a run against it, and renewing it.


rule verify:
    """Run the paper on Wang, and fail if it differs from results/reference."""
    input:
        results=get_reference_files,
    log:
        "results/wang/logs/verify.log",
    localrule: True
    conda:
        environment()
    params:
        tolerances=planned(parameters.tolerances),
    script:
        "../../scripts/verify.py"


rule reference:
    """Renew results/reference from the photos."""
    input:
        copied=get_reference_files,
        options="results/wang/work/images/options.json",
    log:
        "results/wang/logs/reference.log",
    localrule: True
    conda:
        environment()
    params:
        features=planned(parameters.features),
    script:
        "../../scripts/reference.py"
