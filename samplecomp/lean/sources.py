"""The text of each file of a Lean project."""

import json
import re
from dataclasses import dataclass
from importlib.resources import files

from samplecomp.core.concept_class import ConceptClass
from samplecomp.core.kind import Kind
from samplecomp.lean.certificate import Certificate, text_of
from samplecomp.lean.classes import StatedClass
from samplecomp.lean.lower import Lower

TOOLCHAIN = "leanprover/lean4:v4.33.0"
_MOST_KERNEL_WORK = 20_000
"""Each step takes the kernel about a millisecond and 100 kB."""


@dataclass(frozen=True)
class Theorem:
    """`upper` shows a scheme of `size`. At least one end is there."""

    concepts: ConceptClass
    kind: Kind
    stated: StatedClass
    size: int | None
    upper: Certificate | None
    lower: Lower | None
    wants_kernel: bool

    @property
    def certificates(self) -> dict[str, Certificate]:
        ends = {"scheme": self.upper, "evidence": self.lower and self.lower.certificate}
        return {name: certificate for name, certificate in ends.items() if certificate}

    @property
    def work(self) -> float:
        return self.stated.work + sum(each.work for each in self.certificates.values())

    @property
    def by_kernel(self) -> bool:
        """Whether the kernel runs the checkers. Otherwise they are compiled."""
        return self.wants_kernel or self.work <= _MOST_KERNEL_WORK

    @property
    def claim(self) -> tuple[str, str, str]:
        """In words, in Lean, and its proof from the two ends."""
        exists = f"HasScheme concepts kind {self.size}"
        if self.upper is not None and self.size == 0:
            return "The least size is 0.", "LeastSize concepts kind 0", "⟨upper, fun k _ => Nat.zero_le k⟩"
        if self.lower is None:
            return f"There is a scheme of size {self.size}.", exists, "upper"
        if self.lower.size == self.concepts.n_points:
            return "No size is enough.", "∀ k, ¬ HasScheme concepts kind k", "impossible_of_refuted lower"
        least, proof = self.lower.size + 1, "needsAtLeast_of_refuted lower"
        needs = f"NeedsAtLeast concepts kind {least}"
        if self.upper is None:
            return f"Every scheme has size at least {least}.", needs, proof
        if least == self.size:
            return f"The least size is {least}.", f"LeastSize concepts kind {least}", f"⟨upper, {proof}⟩"
        return f"The least size is from {least} to {self.size}.", f"{needs} ∧ {exists}", f"⟨{proof}, upper⟩"


def project_files(theorem: Theorem) -> dict[str, str]:
    checkers = ["Reading", *(certificate.module for certificate in theorem.certificates.values())]
    checkers += ["Families"] * theorem.stated.theorem.startswith("lists_family")
    checkers += ["Part"] * (theorem.lower is not None and theorem.lower.part is not None)
    library = _library([*checkers, "Sanity"])
    return {
        "Statement.lean": _statement(theorem),
        "Certificate.lean": _certificate(theorem, checkers),
        "Proof.lean": _proof(theorem),
        "lakefile.toml": _lakefile(theorem),
        "lean-toolchain": TOOLCHAIN + "\n",
        "SampleComp.lean": "".join(f"import SampleComp.{module}\n" for module in sorted(library)),
        **{f"SampleComp/{module}.lean": text for module, text in library.items()},
    }


def _library(modules: list[str]) -> dict[str, str]:
    """These shipped modules and all that they import."""
    found, waiting = {}, list(modules)
    while waiting:
        if (module := waiting.pop()) not in found:
            found[module] = (files("samplecomp.lean") / "SampleComp" / f"{module}.lean").read_text("utf-8")
            waiting += re.findall(r"^import SampleComp\.(\w+)", found[module], re.MULTILINE)
    return found


def _comment(title: str, text: object) -> str:
    r"""Only a line break ends such a comment, and JSON escapes those along with all else that is not plain ASCII.

    >>> print(_comment("Class", "a -/\nb"))
    -- Class: "a -/\nb"
    """
    return f"-- {title}: {json.dumps(text)}"


def _statement(theorem: Theorem) -> str:
    concepts, kind, stated = theorem.concepts, theorem.kind, theorem.stated
    names = [_comment("Class", concepts.name), _comment("Labels, from 0 on", list(map(str, concepts.labels)))]
    if concepts.point_names:
        names.append(_comment("Points, from 0 on", concepts.point_names))
    fields = ", ".join(
        f"{name} := {json.dumps(bool(getattr(kind, name)))}" for name in ("labelled", "proper", "stable")
    )
    words, claim, _ = theorem.claim
    paragraphs = [
        "import SampleComp.Definitions\nopen SampleComp",
        "\n".join(names),
        *([f"def rows : List (List Nat) := {stated.rows}"] if stated.rows else []),
        f"/-- {stated.about} -/\ndef concepts : Class {concepts.n_points} {len(concepts.labels)} :=\n"
        f"  fun c => {stated.body}",
        f"def kind : Kind := {{ {fields} }}",
        f"/-- {words} -/\ndef claim : Prop := {claim}",
    ]
    return "\n\n".join(paragraphs) + "\n"


def _certificate(theorem: Theorem, checkers: list[str]) -> str:
    data = {name: (each.data_type, each.data) for name, each in theorem.certificates.items()}
    for name, masks in (("masks", theorem.stated.masks), ("part", theorem.lower and theorem.lower.part)):
        if masks:
            data[name] = "List Nat", f"readMasks {text_of([mask] for mask in masks)}"
    imports = [f"import SampleComp.{module}" for module in sorted(checkers)]
    form = "def {} : {} :=\n  {}"
    if theorem.by_kernel:  # The kernel is slow on strings, so it is given the terms that they are read as.
        imports.insert(0, "import Lean.Elab.BuiltinTerm")
        form = "noncomputable def {} : {} := by_elab return Lean.toExpr (\n  {})"
    header = "\n".join([*imports, "open SampleComp"])
    note = "/-! Data for the checkers. None of it needs to be read or trusted. -/"
    return "\n\n".join([header, note, *(form.format(name, *value) for name, value in data.items())]) + "\n"


def _proof(theorem: Theorem) -> str:
    run = "(by decide +kernel)" if theorem.by_kernel else "(by native_decide)"
    stated, (_, _, conclusion) = theorem.stated, theorem.claim
    listing = f"(.rows masks) concepts := {stated.theorem} {run}" if stated.masks else ".cube concepts := lists_cube"
    paragraphs = [
        "import Statement\nimport Certificate\nimport SampleComp.Sanity\nopen SampleComp",
        f"theorem listed : Lists {listing}",
    ]
    if theorem.upper:
        proof = f"{theorem.upper.theorem} scheme {run}"
        paragraphs.append(f"theorem upper : HasScheme concepts kind {theorem.size} :=\n  {proof}")
    if theorem.lower:
        proof = f"{theorem.lower.certificate.theorem} evidence {run}"
        if theorem.lower.part:
            shape = f"{theorem.concepts.n_points} {len(theorem.concepts.labels)}"
            whole = "(.rows masks)" if stated.masks else ".cube"
            paragraphs.append(f"theorem isPart : checkPart {shape} {whole} kind part = true := {run[1:-1]}")
            proof = f"part_sound listed isPart ({proof.replace('listed', '(lists_part isPart)')})"
        paragraphs.append(f"theorem lower : ¬ HasScheme concepts kind {theorem.lower.size} :=\n  {proof}")
    paragraphs += [f"theorem result : claim := {conclusion}", "#print claim\n#print axioms result"]
    return "\n\n".join(paragraphs) + "\n"


def _lakefile(theorem: Theorem) -> str:
    return f"""\
name = "result"
defaultTargets = ["Result"]

[[lean_lib]]
name = "SampleComp"
precompileModules = {json.dumps(not theorem.by_kernel)}

[[lean_lib]]
name = "Result"
roots = ["Statement", "Certificate", "Proof"]
"""
