"""Reads a GLB, and plays its animation as the glTF specification says. It shares no code with Blastlab."""
import json
import math
import struct
from bisect import bisect_right
from functools import cache, reduce
from pathlib import Path

COMPONENT_CODES = {5121: "B", 5123: "H", 5125: "I", 5126: "f"}
COMPONENT_COUNTS = {"SCALAR": 1, "VEC3": 3, "VEC4": 4, "MAT4": 16}
TICKS_PER_SECOND = 60


class Glb:
    def __init__(self, path):
        data = Path(path).read_bytes()
        (length,) = struct.unpack_from("<I", data, 12)
        self.json = json.loads(data[20 : 20 + length])
        self.binary = data[28 + length :]
        nodes = self.json["nodes"]
        self.parents = {child: index for index, node in enumerate(nodes) for child in node.get("children", [])}

    def _unpack(self, place, component_type, width, count):
        layout = struct.Struct("<" + COMPONENT_CODES[component_type] * width)
        start = self.json["bufferViews"][place["bufferView"]].get("byteOffset", 0) + place.get("byteOffset", 0)
        return list(layout.iter_unpack(self.binary[start : start + layout.size * count]))

    @cache
    def elements(self, index):
        accessor = self.json["accessors"][index]
        component_type, width, count = accessor["componentType"], COMPONENT_COUNTS[accessor["type"]], accessor["count"]
        has_view = "bufferView" in accessor
        elements = self._unpack(accessor, component_type, width, count) if has_view else [(0,) * width] * count
        if sparse := accessor.get("sparse"):
            places = self._unpack(sparse["indices"], sparse["indices"]["componentType"], 1, sparse["count"])
            for (place,), value in zip(places, self._unpack(sparse["values"], component_type, width, sparse["count"])):
                elements[place] = value
        return elements

    def last_tick(self):
        samplers = self.json["animations"][0]["samplers"]
        return round(TICKS_PER_SECOND * max(self.elements(sampler["input"])[-1][0] for sampler in samplers))

    def nodes_at(self, tick):
        """The file's nodes, with the values that the animation gives them."""
        nodes = [dict(node) for node in self.json["nodes"]]
        clip = self.json["animations"][0]
        for channel in clip["channels"]:
            path = channel["target"]["path"]
            nodes[channel["target"]["node"]][path] = self._sample(clip["samplers"][channel["sampler"]], path, tick)
        return nodes

    def _sample(self, sampler, path, tick):
        ticks, values = self._keyframes(sampler["input"], sampler["output"])
        earlier = max(bisect_right(ticks, tick) - 1, 0)
        if earlier == len(ticks) - 1 or sampler.get("interpolation") == "STEP":
            return values[earlier]
        share = max(tick - ticks[earlier], 0) / (ticks[earlier + 1] - ticks[earlier])
        return (slerp if path == "rotation" else lerp)(values[earlier], values[earlier + 1], share)

    @cache
    def _keyframes(self, times, outputs):
        ticks = [round(seconds * TICKS_PER_SECOND, 2) for (seconds,) in self.elements(times)]
        numbers = [number for element in self.elements(outputs) for number in element]
        width = len(numbers) // len(ticks)
        return ticks, [numbers[key * width : (key + 1) * width] for key in range(len(ticks))]

    def to_scene(self, nodes, index, point):
        """A point of the node at `index`, in the scene's frame."""
        lineage = [index]
        while lineage[-1] in self.parents:
            lineage.append(self.parents[lineage[-1]])
        return reduce(transformed, (nodes[member] for member in lineage), point)

    def morphed(self, primitive, vertex, weights):
        point = self.elements(primitive["attributes"]["POSITION"])[vertex]
        for target, weight in zip(primitive.get("targets", []), weights):
            point = [own + weight * move for own, move in zip(point, self.elements(target["POSITION"])[vertex])]
        return point


def lerp(start, end, share):
    return [a + (b - a) * share for a, b in zip(start, end)]


def slerp(start, end, share):
    cosine = sum(a * b for a, b in zip(start, end))
    if cosine < 0:
        end, cosine = [-b for b in end], -cosine
    if cosine > 1 - 1e-6:
        return lerp(start, end, share)
    angle = math.acos(cosine)
    return [(a * math.sin((1 - share) * angle) + b * math.sin(share * angle)) / math.sin(angle) for a, b in zip(start, end)]


def cross(a, b):
    return [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]


def transformed(point, node):
    point = [a * b for a, b in zip(point, node.get("scale", [1, 1, 1]))]
    *axis, w = node.get("rotation", [0, 0, 0, 1])
    twice = [2 * value for value in cross(axis, point)]
    terms = zip(point, twice, cross(axis, twice), node.get("translation", [0, 0, 0]))
    return [own + w * first + second + move for own, first, second, move in terms]
