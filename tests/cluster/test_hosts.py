"""Three hosts made of network namespaces, over TCP. It needs root and iproute2, and is not part of deploy/test."""

import os
import shutil
import subprocess
import sys

import harness
from harness import CONFIGS, EXIT_SKIPPED, MPIRUN, SOURCE, without_timing
from jobs import JobCase, sleepy_config, wait_for

SUBNET = "10.77.0.0/24"
HOSTS = {f"10.77.0.{number}": f"playfarm-{os.getpid()}-{number}" for number in (1, 2, 3)}

# Stands in for ssh. The other hosts get an empty folder in place of the one with the inputs.
AGENT = """#!/bin/sh
while [ "${{1#-}}" != "$1" ]; do shift; done
number=${{1##*.}}
shift
cd /
exec ip netns exec "playfarm-{pid}-$number" unshare -u -m sh -c \\
    "hostname host$number; mount -t tmpfs none '{inputs}'; $*"
"""


def ip(*words: str) -> None:
    subprocess.run(["ip", *words], check=True)


class Hosts(JobCase):
    def setUp(self) -> None:
        super().setUp()
        self.head = next(iter(HOSTS.values()))
        for address, host in HOSTS.items():
            ip("netns", "add", host)
            self.addCleanup(ip, "netns", "delete", host)
            device = "bridge0" if host == self.head else "eth0"
            if host == self.head:
                ip("-n", host, "link", "add", device, "type", "bridge")
            else:
                port = f"port{address[-1]}"
                ip("-n", self.head, "link", "add", port, "type", "veth", "peer", "name", device, "netns", host)
                ip("-n", self.head, "link", "set", port, "master", "bridge0", "up")
            ip("-n", host, "address", "add", f"{address}/24", "dev", device)
            for name in (device, "lo"):
                ip("-n", host, "link", "set", name, "up")
        self.inputs = self.folder / "inputs"
        self.inputs.mkdir()

    def launcher(self) -> list[str]:
        agent = self.write("agent", AGENT.format(pid=os.getpid(), inputs=self.inputs))
        agent.chmod(0o755)
        version = subprocess.run([MPIRUN, "--version"], capture_output=True, text=True, check=True).stdout
        if ") 4." in version:
            launch = f"--mca plm_rsh_agent {agent} --mca plm_rsh_no_tree_spawn 1 --mca oob_tcp_if_include {SUBNET}"
        else:
            launch = (f"--prtemca plm_ssh_agent {agent} --prtemca plm_ssh_no_tree_spawn 1"
                      f" --prefix {os.path.dirname(os.path.dirname(MPIRUN))}")
        hosts = ",".join(f"{address}:2" for address in HOSTS)
        return ["ip", "netns", "exec", self.head, "env", f"MPIRUN={MPIRUN}", str(SOURCE / "deploy" / "mpirun-playfarm"),
                *f"--allow-run-as-root --host {hosts} -n 6 --bind-to none {launch} --mca pml ob1 --mca btl tcp,self"
                 f" --mca btl_tcp_if_include {SUBNET}".split()]

    def test_inputs_that_only_the_master_sees(self) -> None:
        shutil.copytree(CONFIGS, self.inputs, dirs_exist_ok=True)
        command = ("run", self.inputs / "cards.json", "--budget", 6000, "--set", "measure.games=200")
        job = self.start(*command, "--db", self.inputs / "hosts.db", launcher=self.launcher())
        self.assertEqual(job.finish(), 0, job.said())
        self.assertIn("with 5 workers", job.said())
        self.assertEqual(job.result(), without_timing(self.result(*command, "-j", 1)))

    def test_a_host_that_is_cut_off(self) -> None:
        self.use(sleepy_config(0.03))
        job = self.start_run(launcher=self.launcher())
        ip("-n", self.head, "link", "set", "port3", "down")
        self.assertEqual(job.process.wait(120), 0, job.said())
        self.assert_undisturbed(job.result())
        # Only the cut-off host's MPI daemon may linger; its ranks leave once the master has been silent for long.
        wait_for(lambda: all(rank is None for rank in job.processes().values()), "the ranks to leave", interval=1)


if os.geteuid() != 0:
    sys.exit(EXIT_SKIPPED)
harness.main()
