"""Schemes as a user would write them, some with a slip."""

from samplecomp import Kind, Message, Scheme, load


class Ends(Scheme):
    """Intervals: keep the first and the last 1. The message that keeps the points `slip[0]` flips `slip[1]`."""

    size = 2

    def __init__(self, n, slip=(None, None), **kind):
        self.concepts, self.slip, self.kind = load(f"intervals:{n}"), slip, Kind(**kind)

    def encode(self, sample):
        ones = [(x, y) for x, y in sample if y]
        return Message(tuple(ones[:1] + ones[1:][-1:]))

    def decode(self, message):
        ends = tuple(x for x, _ in message.kept)
        predictor = [int(bool(ends) and ends[0] <= x <= ends[-1]) for x in range(self.concepts.n_points)]
        if ends == self.slip[0]:
            predictor[self.slip[1]] ^= 1
        return predictor


class Written(Scheme):
    def __init__(self, concepts, kind, size, encode, decode):
        self.concepts, self.kind, self.size, self._encode, self._decode = concepts, kind, size, encode, decode

    def encode(self, sample):
        return self._encode(sample)

    def decode(self, message):
        return self._decode(message)


def as_code(scheme, **changes):
    """The same scheme as a black box, but for these changes."""
    parts = {name: getattr(scheme, name) for name in ("concepts", "kind", "size", "encode", "decode")}
    return Written(**parts | changes)
