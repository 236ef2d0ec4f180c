cores: all
keep-going: true        # a method that fails does not cost the others their results
rerun-incomplete: true  # go on after a run that was killed
scheduler: greedy       # the default starts a solver for each choice of jobs
quiet: [rules, host, reason]
