"""How often kappa's 95% interval holds the true value, in seeded simulated campaigns.

Usage: python -m benchmarks.kappa_coverage [--trials 2000]
"""

import argparse
from itertools import product
from statistics import mean

from annotation.stats.simulation import coverage

ANSWERS, KAPPAS = (2, 3, 4), (0.2, 0.4, 0.6, 0.78, 0.9)
# MTips' share of tips, then a rare criterion's.
CAMPAIGNS = [(10, 0.38), (20, 0.38), (50, 0.38), (200, 0.38), (2000, 0.38), (200, 0.05)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=2000)
    trials = parser.parse_args().trials
    print("items  yes-rate  mean coverage  lowest  highest")
    for items, rate in CAMPAIGNS:
        shares = [
            coverage(items=items, answers=answers, tip_rate=rate, kappa=kappa, trials=trials, seed=seed)
            for seed, (answers, kappa) in enumerate(product(ANSWERS, KAPPAS))
        ]
        print(f"{items:5}  {rate:8.0%}  {mean(shares):13.1%}  {min(shares):6.1%}  {max(shares):7.1%}")


if __name__ == "__main__":
    main()
