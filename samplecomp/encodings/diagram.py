"""Every sample of a problem, numbered densely by a layered decision diagram.

A node at layer x stands for the rests of the maximal samples that agree with the choices made before x. Nodes with the
same rests, and the same room for further examples, are merged. So the diagram stays small, and it counts the
samples before anything is allocated for them.
"""

import numpy as np

from samplecomp.runtime.bits import Array, lowest_bit
from samplecomp.runtime.jit import Kernel, jitable
from samplecomp.runtime.limits import checkpoint, require_memory

MOST_SAMPLES = 2**31 - 1
_MOST_STEPS = 300_000_000
_ENCODED_BYTES = 5_000


class Diagram:
    """From `node`, the digit d (-1 for no example) leads to `edges[node, d + 1, 0]`, or nowhere if that is -1.

    A sample's number is the sum of `edges[..., 1]` along its path from node 0. Layer x starts at `layers[x]`.
    """

    def __init__(self, edges: Array, layers: Array, n_samples: int) -> None:
        self.edges, self.layers, self.n_samples, self.n_points = edges, layers, n_samples, len(layers) - 2

    @staticmethod
    def of(maximal: Array, radix: int, longest: int) -> "Diagram | None":
        """For the samples of at most `longest` examples. None if they are too many to number."""
        if min((maximal >= 0).sum(axis=1).max(), longest) > 30:
            return None
        steps = len(maximal) * 2.0 ** min(maximal.shape[1], 30) * radix
        edges, layers, count = _build.sized(steps)(maximal, radix, longest, _MOST_STEPS)
        return Diagram(edges, layers, int(count)) if 0 < count <= MOST_SAMPLES else None

    @staticmethod
    def complete(n_points: int, radix: int) -> "Diagram":
        """Every string of digits, whose number is then the string itself in base `radix + 1`."""
        edges = np.zeros((n_points + 1, radix + 1, 2), np.int32)
        edges[:, :, 0] = np.arange(1, n_points + 2)[:, None]
        edges[:-1, :, 1] = (radix + 1) ** np.arange(n_points - 1, -1, -1)[:, None] * np.arange(radix + 1)
        return Diagram(edges, np.arange(n_points + 2), (radix + 1) ** n_points)

    def among_all(self) -> Array:
        """For each sample of the `complete` diagram, whether it is one of these."""
        children, layers = self.edges[:, :, 0], self.layers.tolist()
        # The last row of `below` is for no node, and a node's row is its children's rows side by side.
        below = np.array([[True], [False]])
        for x in reversed(range(self.n_points)):
            rows = np.full((layers[x + 1] - layers[x] + 1, children.shape[1]), -1)
            np.maximum(children[layers[x] : layers[x + 1]] - layers[x + 1], -1, out=rows[:-1])
            below = below.take(rows if x else rows[:1], axis=0).reshape(len(rows) if x else 1, -1)
        return np.asarray(below[0])

    def samples(self, numbers: Array | None = None) -> Array:
        """The samples with these numbers, or all of them if they are few enough to encode."""
        if numbers is None:
            require_memory(self.n_samples * _ENCODED_BYTES, f"an encoding of {self.n_samples:,} samples")
            numbers = np.arange(self.n_samples)
        samples = np.empty((len(numbers), self.n_points), np.int32)
        rest, nodes = numbers.astype(np.int64), np.zeros(len(numbers), np.int32)
        for x in range(self.n_points):
            checkpoint()
            options = self.edges[nodes]
            taken = (options[:, :, 1] <= rest[:, None]).sum(axis=1) - 1
            nodes, skipped = options[np.arange(len(nodes)), taken].T
            rest -= skipped
            samples[:, x] = taken - 1
        return samples

    def numbers(self, samples: Array) -> Array:
        numbers, nodes = np.zeros(len(samples), np.int64), np.zeros(len(samples), np.int32)
        for x in range(self.n_points):
            nodes, skipped = self.edges[nodes, samples[:, x] + 1].T
            numbers += skipped
        return numbers

    def traces(self) -> Array:
        """For each set of points, as a bit mask, the number of samples with exactly that domain."""
        steps = int((np.diff(self.layers) << np.arange(self.n_points, -1, -1)).sum())
        require_memory(4 * steps, "counting the samples")
        return _traces.sized(steps * self.edges.shape[1])(self.edges, self.layers)


@jitable
def _rests(maximal: Array, radix: int) -> tuple[Array, Array, Array]:
    """Number the distinct rests from each point on. Rest r at x is the digit heads[x, r], then rest tails[x, r]."""
    n_rows, n_points = maximal.shape
    heads, tails = np.empty((n_points, n_rows), np.int32), np.empty((n_points, n_rows), np.int32)
    counts, rest = np.ones(n_points + 1, np.int64), np.zeros(n_rows, np.int32)
    for x in range(n_points - 1, -1, -1):
        number = np.full(counts[x + 1] * (radix + 1), -1, np.int32)
        counts[x] = 0
        for row in range(n_rows):
            key = rest[row] * (radix + 1) + maximal[row, x] + 1
            if number[key] < 0:
                number[key] = counts[x]
                heads[x, counts[x]], tails[x, counts[x]] = maximal[row, x], rest[row]
                counts[x] += 1
            rest[row] = number[key]
    return heads, tails, counts


@jitable
def _children(nodes: Array, heads: Array, tails: Array, radix: int, n_tails: int) -> Array:
    """Row `node * (radix + 1) + digit + 1` is the set of rests after that choice, in words of 32 bits.

    The last word of a node is no part of its set: it is the number of examples that may still follow.
    """
    children = np.zeros((len(nodes) * (radix + 1), n_tails // 32 + 2), np.int64)
    for node in range(len(nodes)):
        for word in range(nodes.shape[1] - 1):
            members = nodes[node, word]
            while members:
                rest = 32 * word + lowest_bit(members)
                members &= members - 1
                tail = int(tails[rest])
                children[node * (radix + 1), tail >> 5] |= 1 << (tail & 31)
                children[node * (radix + 1) + heads[rest] + 1, tail >> 5] |= 1 << (tail & 31)
    return children


@jitable
def _limit_room(nodes: Array, children: Array, radix: int, points_left: int) -> None:
    for child in range(len(children)):
        room = nodes[child // (radix + 1), -1] - min(child % (radix + 1), 1)
        reachable = room >= 0 and children[child].any()
        if room <= 0:  # With no room left the rests make no difference, so any one will do.
            children[child] = 0
            children[child, 0] = reachable
        children[child, -1] = min(room, points_left) if reachable else 0


@jitable
def _merge(sets: Array) -> tuple[Array, int]:
    """Move the distinct non-empty sets to the front. Return each set's new place, or -1, and their count."""
    places, table, count = np.full(len(sets), -1, np.int32), np.full(2 * len(sets) + 1, -1, np.int32), 0
    for i in range(len(sets)):
        code, members = 0, 0
        for word in range(sets.shape[1]):
            code = (code * 1_000_003 + sets[i, word]) % 1_099_511_627_689
            members |= sets[i, word]
        cell = code % len(table)
        while members and places[i] < 0:
            if table[cell] < 0:
                table[cell] = count
                for word in range(sets.shape[1]):
                    sets[count, word] = sets[i, word]
                count += 1
            differences = 0
            for word in range(sets.shape[1]):
                differences |= sets[table[cell], word] ^ sets[i, word]
            if differences == 0:
                places[i] = table[cell]
            cell = (cell + 1) % len(table)
    return places, count


@Kernel
def _build(maximal: Array, radix: int, longest: int, most_steps: int) -> tuple[Array, Array, int]:
    n_points = maximal.shape[1]
    layers = np.zeros(n_points + 2, np.int64)
    too_large = (np.zeros((1, radix + 1, 2), np.int32), layers, 0)
    if len(maximal) * radix > most_steps // 10:
        return too_large
    heads, tails, counts = _rests(maximal, radix)
    nodes = np.zeros((1, counts[0] // 32 + 2), np.int64)
    nodes[0, -1] = longest
    for rest in range(counts[0]):
        nodes[0, rest >> 5] |= 1 << (rest & 31)
    targets = []
    for x in range(n_points):
        most_steps -= len(nodes) * (radix + 1) * (counts[x] // 4 + 30)
        if most_steps < 0:
            return too_large
        layers[x + 1] = layers[x] + len(nodes)
        children = _children(nodes, heads[x], tails[x], radix, counts[x + 1])
        _limit_room(nodes, children, radix, n_points - x - 1)
        places, count = _merge(children)
        targets.append(places)
        nodes = children[:count]
    layers[-1] = layers[-2] + 1
    edges, paths = np.zeros((layers[-1], radix + 1, 2), np.int32), np.ones(layers[-1], np.int64)
    for x in range(n_points - 1, -1, -1):
        for node in range(layers[x], layers[x + 1]):
            paths[node] = 0
            for option in range(radix + 1):
                place = targets[x][(node - layers[x]) * (radix + 1) + option]
                edges[node, option, 0] = -1 if place < 0 else layers[x + 1] + place
                edges[node, option, 1] = paths[node]
                paths[node] += 0 if place < 0 else paths[layers[x + 1] + place]
                if paths[node] > MOST_SAMPLES:
                    return too_large
    return edges, layers, paths[0]


@Kernel
def _traces(edges: Array, layers: Array) -> Array:
    below = np.ones((1, 1), np.int32)
    for x in range(len(layers) - 3, -1, -1):
        here = np.zeros((layers[x + 1] - layers[x], 2 * below.shape[1]), np.int32)
        for node in range(len(here)):
            for option in range(edges.shape[1]):
                child, present = edges[layers[x] + node, option, 0] - layers[x + 1], min(option, 1)
                for domain in range(below.shape[1] if child >= 0 else 0):
                    here[node, 2 * domain + present] += below[child, domain]
        below = here
    return below[0]  # type: ignore[no-any-return]
