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
