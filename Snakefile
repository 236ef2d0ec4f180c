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
        in_each_collection(FOLDER.report, FOLDER.paper, FOLDER.scores),
        get_supporting_files,


rule paper:
    """Tables 1–3, Figures 3–4 and a verdict on each claim."""
    input:
        tables("table1", "table2", "table3", "grid", "purity", "verdicts"),
        figures("figure3", "figure4"),
        in_each_collection(FOLDER.claims, FOLDER.report),
        get_supporting_files,


rule leaderboard:
    """Every chosen feature × algorithm, with intervals."""
    input:
        tables("leaderboard", "leaderboard_grid", "leaderboard_clusters"),
        figures("leaderboard", "quality_time"),
        in_each_collection(FOLDER.scores, FOLDER.report),
        get_supporting_files,


rule sweep:
    """Each score against the parameters of grid:, and against a list of clusters."""
    input:
        tables("sweep"),
        figures("sweep"),
        in_each_collection(FOLDER.scores, FOLDER.report),
        get_supporting_files,


rule sensitivity:
    """The claims under every other reading of the paper."""
    input:
        tables("sensitivity"),
        figures("sensitivity"),
        in_each_collection(FOLDER.report),
        get_supporting_files,


rule sigma:
    """What each σ rule does, on shapes and on the collection."""
    input:
        tables("sigma_rules", "sigma_shapes"),
        figures("sigma_sweep", "sigma_steps", "sigma_contrast", "sigma_shapes"),
        in_each_collection(FOLDER.report),
        get_supporting_files,


rule keywords:
    """Reference classes from keywords=."""
    input:
        tables("keyword_linkages", "keyword_classes"),
        figures("keyword_sizes"),
        in_each_collection(FOLDER.keyword_labels, FOLDER.report),
        get_supporting_files,


rule demo:
    """The paper's whole chain, offline, on crops of scikit-image's photos."""
    input:
        Folder("demo").report,
        get_supporting_files,


onstart:
    start_run()


onsuccess:
    end_run(succeeded=True)


onerror:
    end_run(succeeded=False)
