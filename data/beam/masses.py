"""Write the atomic masses of AME2020, as the PyPI package periodictable holds them, to a CSV file.

pip install periodictable==2.1.0
python masses.py atomic_masses.csv
"""

import argparse
from pathlib import Path

import periodictable


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path)
    rows = [
        f"{element.symbol},{element.number},{nucleons},{element[nucleons].mass!r}\n"
        for element in periodictable.elements
        if element.number > 0
        for nucleons in element.isotopes
    ]
    parser.parse_args().output.write_text("symbol,Z,A,mass [u]\n" + "".join(rows), newline="\n")


if __name__ == "__main__":
    main()
