#!/bin/sh
# Runs a one-node Slurm in the folder $1 until standard input closes. It must be the first process of its own network,
# host name and process namespaces, so that it reaches nothing and its daemons end with it.
set -eu
[ $$ = 1 ]
cd "$1"
hostname localhost
ip link set lo up
# Name look-up wants an address other than loopback's. Both ends of this pair stay inside the namespace.
ip link add near type veth peer name far
ip address add 192.0.2.1/24 dev near
ip link set near up

mkdir state spool
cat > slurm.conf <<END
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
AuthInfo=socket=$PWD/munge.socket
StateSaveLocation=$PWD/state
SlurmdSpoolDir=$PWD/spool
SlurmctldPidFile=$PWD/slurmctld.pid
SlurmdPidFile=$PWD/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0
SlurmdParameters=config_overrides
NodeName=localhost NodeAddr=127.0.0.1 CPUs=4
PartitionName=main Nodes=localhost Default=YES
PartitionName=closed Nodes=localhost State=DOWN
END
export SLURM_CONF="$PWD/slurm.conf"

head -c 64 /dev/urandom > munge.key
munged --foreground --force --key-file=munge.key --socket="$PWD/munge.socket" --pid-file="$PWD/munge.pid" \
    --seed-file="$PWD/munge.seed" > munged.log 2>&1 &
within_a_minute() { timeout 60 sh -c "until $1; do sleep 0.1; done"; }
within_a_minute '[ -S munge.socket ]'
slurmctld -D > slurmctld.log 2>&1 &
within_a_minute 'grep -q "Running as primary" slurmctld.log'
slurmd -D > slurmd.log 2>&1 &
within_a_minute 'sinfo --noheader --format=%t | grep -qx idle'
echo ready
cat > /dev/null
