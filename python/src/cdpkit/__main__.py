"""python -m cdpkit COMMAND"""

import argparse
import os

from ._paths import DOCTOR, cmake_dir, include_dirs


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m cdpkit")
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser(
        "doctor", add_help=False, help="tell whether this machine can run dynamic parallelism"
    )
    commands.add_parser("include-dirs", help="print the folders of the headers")
    commands.add_parser("cmake-dir", help="print the value for cdpkit_DIR")
    given, rest = parser.parse_known_args()
    if given.command == "doctor":
        os.execv(DOCTOR, [DOCTOR, *rest])
    if rest:
        parser.error(f"{given.command} takes no arguments")
    print(cmake_dir() if given.command == "cmake-dir" else "\n".join(include_dirs()))


if __name__ == "__main__":
    main()
