# snakemake --profile profiles/slurm      or      hscbench run --profile slurm
# Needs the slurm extra. profiles/default applies as well.
executor: slurm
jobs: 100
cores: 2          # the most that one job asks for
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

slurm-status-command: squeue  # works without job accounting too
slurm-init-seconds-before-status-checks: 5
seconds-between-status-checks: 5
