"""The text of each file of a Lean project."""

import json
import re
from importlib.resources import files

from samplecomp.lean.certificate import text_of
from samplecomp.lean.theorem import Theorem

TOOLCHAIN = "leanprover/lean4:v4.33.0"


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
    paragraphs = [
        "import SampleComp.Definitions\nopen SampleComp",
        "\n".join(names),
        *([f"def rows : List (List Nat) := {stated.rows}"] if stated.rows else []),
        f"/-- {stated.about} -/\ndef concepts : Class {concepts.n_points} {len(concepts.labels)} :=\n"
        f"  fun c => {stated.body}",
        f"def kind : Kind := {{ {fields} }}",
        f"/-- {theorem.claim.words} -/\ndef claim : Prop := {theorem.claim.lean}",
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
    tactic = "decide +kernel" if theorem.by_kernel else "native_decide"
    stated = theorem.stated
    listing, tie = ("(.rows masks)", f"{stated.theorem} (by {tactic})") if stated.masks else (".cube", stated.theorem)
    paragraphs = [
        "import Statement\nimport Certificate\nimport SampleComp.Sanity\nopen SampleComp",
        f"theorem listed : Lists {listing} concepts := {tie}",
    ]
    if theorem.upper:
        proof = theorem.upper.applied("listed", "scheme", tactic)
        paragraphs.append(f"theorem upper : HasScheme concepts kind {theorem.size} :=\n  {proof}")
    if lower := theorem.lower:
        if lower.part:
            shape = f"{theorem.concepts.n_points} {len(theorem.concepts.labels)}"
            paragraphs.append(f"theorem isPart : checkPart {shape} {listing} kind part = true := by {tactic}")
            of_part = lower.certificate.applied("(lists_part isPart)", "evidence", tactic)
            proof = f"part_sound listed isPart ({of_part})"
        else:
            proof = lower.certificate.applied("listed", "evidence", tactic)
        paragraphs.append(f"theorem lower : ¬ HasScheme concepts kind {lower.size} :=\n  {proof}")
    paragraphs += [f"theorem result : claim := {theorem.claim.proof}", "#print claim\n#print axioms result"]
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
