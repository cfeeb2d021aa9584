"""Link a git repository as it once was, pull its later commits, and print each `stale_path`, to be read and judged.

    python -m benchmarks.replay_paths REPOSITORY [--commits 400]

It runs the real commands in a clone, with a memory of its own. A warning is printed when it first appears.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

_PULLED = 100  # commits at a time


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path)
    parser.add_argument("--commits", type=int, default=400)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        clone, environment = Path(home, "replay"), {"PATH": os.environ["PATH"], "HOME": home}

        def run(*command: str) -> str:
            done = subprocess.run(command, cwd=clone, env=environment, capture_output=True, text=True, check=False)
            if done.returncode > 1:
                sys.exit(done.stderr)
            return done.stdout

        def tui(*arguments: str) -> str:
            return run(sys.executable, "-m", "innernet_tui", *arguments)

        clone.mkdir()
        run("git", "clone", "--shared", "--no-checkout", str(options.repository.resolve()), ".")
        line = run("git", "rev-list", "--first-parent", f"--max-count={options.commits + 1}", "HEAD").split()
        run("git", "remote", "remove", "origin")
        run("git", "config", "innernet.mainBranch", "main")
        seen = set()
        for pulls, sha in enumerate(line[::_PULLED][::-1]):
            run("git", "-c", f"core.hooksPath={os.devnull}", "checkout", "--force", "-B", "main", sha)
            tui("sync" if pulls else "init")
            for warning in json.loads(tui("check", "--json"))["warnings"]:
                if warning["kind"] == "stale_path" and warning["id"] not in seen:
                    seen.add(warning["id"])
                    print(f"{sha[:8]} {warning['message']}\n    {warning['place']['text']}", flush=True)
    print(f"{len(seen)} warnings in {len(line) - 1} commits")


if __name__ == "__main__":
    main()
