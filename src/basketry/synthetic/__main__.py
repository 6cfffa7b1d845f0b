"""``python -m basketry.synthetic FILE`` writes the generated sample of orders as CSV."""

import argparse
from pathlib import Path

from basketry.synthetic import orders


def main() -> None:
    parser = argparse.ArgumentParser(
        "python -m basketry.synthetic", description="Write a generated order export as CSV."
    )
    parser.add_argument("file", type=Path, help="where to write it, such as orders.csv")
    file = parser.parse_args().file
    lines = orders()
    sample = lines.write_csv(float_precision=2).encode()
    try:
        # A file called orders.csv may well be someone's real orders.
        if not (file.is_file() and file.read_bytes() == sample):
            with file.open("xb") as out:
                out.write(sample)
    except FileExistsError:
        parser.error(f"{file} exists and is not the sample. Remove it, or choose another name.")
    except OSError as error:
        parser.error(f"Cannot write {file}: {error.strerror}.")
    print(f"{file} holds {len(lines):,} generated order lines.")


if __name__ == "__main__":
    main()
