# hscbench: images → features → distances → clusters → scores → tables, figures and a report.
# Settings are in config.yaml. Each rule runs one short script from scripts/.

from snakemake.utils import min_version

min_version("9.27")


include: "workflow/rules/common.smk"
include: "workflow/rules/datasets.smk"
include: "workflow/rules/features.smk"
include: "workflow/rules/clustering.smk"
include: "workflow/rules/evaluation.smk"
include: "workflow/rules/reporting.smk"
include: "workflow/rules/reference.smk"


rule all:
    """The paper on Wang; the leaderboard on any other collection."""
    default_target: True
    input:
        REPORTS,


rule paper:
    """Tables 1–3, Figures 3–4 and a verdict on each claim."""
    input:
        files_of("paper"),
        REPORTS,


rule leaderboard:
    """Every chosen feature × algorithm, with intervals."""
    input:
        files_of("leaderboard"),
        REPORTS,


rule sweep:
    """Each score against the parameters of grid:, and against a list of clusters."""
    input:
        files_of("sweep"),
        REPORTS,


rule scale:
    """Time and peak memory against the sizes of sample=[…]."""
    input:
        files_of("scale"),
        REPORTS,


rule imbalance:
    """The scores against the ratios of imbalance=[…]."""
    input:
        files_of("imbalance"),
        REPORTS,


rule sensitivity:
    """The claims under every other reading of the paper."""
    input:
        files_of("sensitivity"),
        REPORTS,


rule sigma:
    """What each σ rule does, on shapes and on the collection."""
    input:
        files_of("sigma"),
        REPORTS,


rule keywords:
    """Reference classes from keywords=."""
    input:
        files_of("keywords"),
        REPORTS,


rule demo:
    """The paper's whole chain, offline, on crops of scikit-image's photos."""
    input:
        "results/demo/report.html",


onstart:
    RUN.start()


onsuccess:
    end_run(succeeded=True)


onerror:
    end_run(succeeded=False)
