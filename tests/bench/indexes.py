"""What the 2D cells and the neighbour grid gain over the tree, which could serve every pass."""

import common
from embedding import KERNELS, measure


def run() -> None:
    driver = common.test_programs("bench_indexes") / "bench_indexes"
    common.heading("A walk of the tree at each point, over the whole job on its own index")
    for kernel, number in KERNELS.items():
        ms = measure(driver, number, 10_000)
        for job, points in (("picture", "pixels"), ("mesh", "vertices")):
            common.note(f"{kernel}: a {job}'s {points}", f"{ms[points] / ms[job]:9.3g} x")
