# The input and settings functions of single rules, in the order of the stages.

FEATURE_NAMES = {name: each for m in RUN.methods.values() for name, each in m.features.items()}
IMPORTED = {name for name, feature in FEATURE_NAMES.items() if not feature.function}
COMBINED = {name for name, feature in FEATURE_NAMES.items() if feature.parts}
EXTRACTED = FEATURE_NAMES.keys() - IMPORTED - COMBINED
WANG = SimpleNamespace(collection="wang")
TEMPLATES = digest(
    [file.read_text("utf-8") for file in sorted(PACKAGE.glob("reporting/templates/*.*"))]
)


def one_of(names):
    return "|".join(sorted(names)) or "(?!)"


def label_source(wildcards):
    if labels := methods(wildcards).collection.labels:
        return "none" if labels == NO_LABELS else "table"
    return "wang" if wildcards.collection == "wang" else "folders"


def label_table(wildcards):
    labels = methods(wildcards).collection.labels
    if labels == FROM_KEYWORDS:
        return of(wildcards, "results/{collection}/keyword_labels.csv")
    return [labels] if label_source(wildcards) == "table" else []


# Snakemake misses a table that is replaced by an older file; its stamp does not.
def table_digest(*keys):
    return lambda w: [stamp(getattr(methods(w).collection, key) or "") for key in keys]


def imported(wildcard):
    def state(wildcards):
        collection = methods(wildcards).collection
        tables = collection.feature_tables | collection.cluster_tables
        return [content(wildcards), stamp(tables[wildcards[wildcard]])]

    return state


def extractor(wildcards):
    return {"extractor": methods(wildcards).extractor(wildcards.feature)}


def extractor_environment(wildcards):
    return str(HOME / "envs" / "dinov2.yaml") if wildcards.feature == "dinov2" else ENVIRONMENT


def extraction_cost(wildcards):
    # A shard is a fortieth of a large collection, and all of a small one.
    share = min(1, max(1 / 40, (SETTINGS.shard_size or 500) / size(wildcards)))
    pretrained = methods(wildcards).features[wildcards.feature].pretrained
    return Cost(seconds_per_image=2 * share, extra_mb=2000 if pretrained else 400)


def before_extraction(wildcards):
    model = of(wildcards, "results/{collection}/work/shards/dinov2/model_ready")
    return [RECORDS, *model] if wildcards.feature == "dinov2" else [RECORDS]


def shards_or_stored(wildcards):
    summary = plan(wildcards).summary
    shards = of(
        wildcards,
        "results/{collection}/work/shards/{f}/{s}.npy",
        f=wildcards.feature,
        s=summary["shards"],
    )
    return {"shards": shards, "stored": [] if summary["photos"] else [REFERENCE / "features.json"]}


def distances_if_read(wildcards):
    reads = methods(wildcards).algorithms[wildcards.algorithm].reads_distances
    return of(
        wildcards, "results/{collection}/distances/{name}.npy", name=[wildcards.feature] * reads
    )


def clustering_cost(wildcards):
    algorithm = methods(wildcards).algorithms[wildcards.algorithm]
    return Cost(
        copies=16,
        matrices=algorithm.matrices + algorithm.reads_distances,  # the mapped file counts too
        seconds_per_image=0.1,
        seconds_per_million_pairs=20 if algorithm.matrices else 0.2,
    )


def judging(wildcards):
    as_read = "hierarchical" not in SETTINGS.parameters and "ehd" not in SETTINGS.distances
    chosen_here = as_read and wildcards.collection == "wang"
    return {"repeats": plan(wildcards).repeats, "linkage_chosen_here": chosen_here}


def marked(files, study):
    """The files, marked for `snakemake --report`."""
    place = {"category": "{collection}", "subcategory": study}
    return [report(file, labels={"file": Path(file).name}, **place) for file in files]


def tables_of(study):
    names = STUDIES[study].tables
    return [
        f"results/{{collection}}/tables/{name}.{form}"
        for name in names
        for form in ("csv", "md", "tex")
    ]


def figures_of(study, *formats):
    """The report needs a PNG of each figure; if the user does not, it is kept out of sight."""
    wanted = ("csv", *SETTINGS.figure_formats)
    return [
        f"results/{{collection}}/{'figures' if form in wanted else 'work/figures'}/{name}.{form}"
        for name in STUDIES[study].figures
        for form in dict.fromkeys(formats)
    ]


def tabulating(study):
    return lambda wildcards: {"study": study, "context": plan(wildcards).context(study)}


def drawing(study):
    style = {key: getattr(SETTINGS, f"figure_{key}") for key in ("width", "font", "font_size")}
    return lambda wildcards: {"study": study, "style": style}


def gallery_inputs(wildcards):
    """The paper's three methods, the hybrid first; or a leaderboard's, to be ranked by score."""
    if wildcards.study == "paper":
        pairs, scores = [("ehd", name) for name in reversed(PAPER_METHODS)], []
    else:
        pairs = plan(wildcards).pairs("leaderboard")
        scores = of(wildcards, "results/{collection}/work/leaderboard/scores.csv")
    features = features_of(wildcards, sorted({feature for feature, _ in pairs} - {EXTERNAL}))
    return {"labels": runs_of(wildcards, pairs)["labels"], "features": features, "scores": scores}


def refusal(wildcards, studies=None):
    """Why one of the studies cannot be made of this collection, if that is so."""
    planned = plan(wildcards)
    try:
        for study in studies or request().asked.get(wildcards.collection, ()):
            planned.check(study)
    except InputError as error:
        return f"{wildcards.collection}: {error}"


def published(wildcards):
    if refusal(wildcards):
        return {"after": of(wildcards, "results/{collection}/work/refused")}
    studies = [s for s in request().covered[wildcards.collection] if not refusal(wildcards, [s])]
    for_print = "pdf" if "pdf" in SETTINGS.figure_formats else "png"
    features = {name for study in studies for name in plan(wildcards).features(study)}

    def each(files_of):
        return of(wildcards, *(file for study in studies for file in files_of(study)))

    return {
        "sections": each(lambda s: [f"results/{{collection}}/work/{s}/section.json"]),
        "galleries": each(
            lambda s: [f"results/{{collection}}/work/{s}/gallery.json"] * STUDIES[s].gallery
        ),
        "study_scores": each(
            lambda s: [f"results/{{collection}}/work/{s}/scores.csv"] * STUDIES[s].scored
        ),
        "features": features_of(wildcards, sorted(features)),
        "pictures": each(lambda s: figures_of(s, "png")),
        "printed": each(lambda s: figures_of(s, for_print)),
        "after": each(lambda s: every_result(wildcards, s)),
    }


def every_result(wildcards, study):
    """Snakemake remakes a deleted file only if some job asks for it."""
    pairs = plan(wildcards).pairs(study) if STUDIES[study].scored else []
    return [
        *tables_of(study),
        *figures_of(study, "csv", *SETTINGS.figure_formats),
        *runs_of(wildcards, pairs)["labels"],
        *(
            f"results/{{collection}}/{name}"
            for name in STUDIES[study].evidence
            if not name.startswith("work")
        ),
        "results/{collection}/images.csv",
    ]


def reference_files(wildcards):
    results = [file for study in request().asked["wang"] for file in every_result(WANG, study)]
    return sorted(
        set(
            of(
                WANG,
                *results,
                "results/{collection}/scores.csv",
                "results/{collection}/provenance.json",
            )
        )
    )


def renewing(wildcards):
    features = {name for study in request().asked["wang"] for name in plan(WANG).features(study)}
    extractors = [methods(WANG).extractor(name) for name in sorted(features & EXTRACTED)]
    return {"reference": str(REFERENCE), "extractors": extractors}
