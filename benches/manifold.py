"""Prints the CPU seconds that Manifold takes to intersect a mesh with Voronoi cells.

Usage: manifold.py MESH.obj CELLS. Making the cells is not counted.
"""

import sys
import time

import numpy as np
from manifold3d import Manifold, Mesh
from scipy.spatial import Voronoi


def read_obj(path: str) -> Manifold:
    with open(path, encoding="utf-8") as file:
        rows = [line.split() for line in file]
    points = [row[1:4] for row in rows if row[:1] == ["v"]]
    faces = [[int(corner.split("/")[0]) - 1 for corner in row[1:]] for row in rows if row[:1] == ["f"]]
    fans = [[face[0], b, c] for face in faces for b, c in zip(face[1:], face[2:])]
    return Manifold(Mesh(np.array(points, np.float32), np.array(fans, np.uint32)))


def cells_in(solid: Manifold, count: int) -> list[Manifold]:
    """The Voronoi cells of `count` random sites inside the solid."""
    low, high = np.reshape(solid.bounding_box(), (2, 3))
    random = np.random.default_rng(1)
    # A site is inside if a tiny cube there intersects the solid. `^` is intersection.
    speck = Manifold.cube((1e-4,) * 3)
    sites: list[np.ndarray] = []
    while len(sites) < count:
        site = random.uniform(low, high)
        if not (solid ^ speck.translate(site)).is_empty():
            sites.append(site)
    # Sites far outside close the outer cells.
    far = [(low + high) / 2 + 3 * (high - low) * (2 * np.array(side) - 1) for side in np.ndindex(2, 2, 2)]
    diagram = Voronoi(sites + far)
    regions = [diagram.regions[index] for index in diagram.point_region[:count]]
    return [Manifold.hull_points(diagram.vertices[region]) for region in regions]


def main() -> None:
    solid = read_obj(sys.argv[1])
    cells = cells_in(solid, int(sys.argv[2]))
    times = []
    for _ in range(3):
        start = time.process_time()
        volume = sum((solid ^ cell).volume() for cell in cells)
        times.append(time.process_time() - start)
        assert abs(volume / solid.volume() - 1) < 1e-3
    print(min(times))


main()
