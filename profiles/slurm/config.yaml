# snakemake --profile profiles/slurm      or      hscbench run --profile slurm
# Needs the slurm extra. profiles/default applies as well.
executor: slurm
jobs: 100
max-threads: 2    # the most CPUs that one job asks for
local-cores: 2
retries: 2        # each asks for twice the memory and time of the last
latency-wait: 30

# Yours go here, or on the command line: --default-resources slurm_account=… slurm_partition=…
default-resources:
  # slurm_account: my-project
  # slurm_partition: short
  tmpdir: system_tmpdir

# A small collection's jobs take seconds, so this many go in one submission.
group-components:
  features: 20
  clusters: 30
  results: 20
# They run two at a time there, however many cores the submitting host has.
resources:
  slots: 2
set-resource-scopes:
  slots: local

slurm-status-command: squeue  # works without job accounting too
slurm-init-seconds-before-status-checks: 2
seconds-between-status-checks: 3
