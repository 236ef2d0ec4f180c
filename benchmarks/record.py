record = pd.read_csv(RECORD, index_col=PAIR)
for folder in map(Path, sys.argv[1:]):
    name = read_json(folder / "provenance.json", dict)["collection"]["name"]
    ari = pd.read_csv(folder / "tables/leaderboard.csv", index_col=PAIR)["ari"].drop(CHANCE)
    record = ari.to_frame(name).combine_first(record)
record.sort_index().round(3).to_csv(RECORD)
