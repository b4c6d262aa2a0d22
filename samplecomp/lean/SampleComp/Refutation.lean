import SampleComp.Encoding
import SampleComp.Lrat
import SampleComp.Reading
import SampleComp.Symmetry

/-! Lower ends from an LRAT proof that clauses of the encoding contradict each other.

Symmetries are broken by taking the tidy scheme whose facts, read in some `order`, form the least word. Its image
under an automorphism is a tidy scheme too, so that word is no less. -/
namespace SampleComp

variable {n m : Nat} [NeZero m] {C : Class n m} {L : Listing} {kind : Kind} {size : Nat}

/-- The fact that holds of a scheme just when this one holds of its image. Only two kinds of fact are compared. -/
def Fact.image (n m : Nat) [NeZero m] (kind : Kind) (g : Move) : Fact → Option Fact
  | .keeps s u => bif isLabelling n m u then some (.keeps (g.onMask n m s) (g.onMask n m u)) else none
  | .right M u =>
    bif isLabelling n m u then some (.right (messageOf n m kind (g.onMask n m M)) (g.onMask n m u)) else none
  | _ => none

theorem Fact.image_holds (σ : Scheme C kind size) (listed : Lists L C) {f g : Move} (fg : Move.undoes n m L f g = true)
    (gf : Move.undoes n m L g f = true) {a b : Fact} (h : a.image n m kind g = some b) :
    a.Holds (σ.moved listed fg gf) ↔ b.Holds σ := by
  have moved {u} (valid : isLabelling n m u = true) (T : Labelling n m) :
      u ≼ bits (f.act T) ↔ g.onMask n m u ≼ bits T := by
    rw [Move.onMask, bits_sub_bits, ← Move.within_act fg gf, ← bits_sub_bits, Nat.beq_eq.mp valid]
  cases a <;> simp only [image, cond_eq_ite, Option.ite_none_right_eq_some, Option.some.injEq, reduceCtorEq] at h
  all_goals obtain ⟨valid, rfl⟩ := h
  · refine (moved valid _).trans ?_
    simp [Holds, Scheme.keptOf, Move.onMask]
  · refine (moved valid _).trans ?_
    simp [Holds, Scheme.predicts, Move.onMask, σ.reconstruct_shown]

inductive Atom where
  | fact (a : Fact)
  /-- The scheme and its image under this symmetry agree on the first `length` facts of the order. -/
  | agree (symmetry length : Nat)
  deriving Lean.ToExpr

def Atom.code : Atom → Nat × Nat × Nat
  | fact (.sends a b) => (0, a, b)
  | fact (.keeps a b) => (1, a, b)
  | fact (.right a b) => (2, a, b)
  | fact (.picks a b) => (3, a, b)
  | agree a b => (4, a, b)

/-- The kernel runs this several times faster than a derived test of equality. -/
def Atom.same (a b : Atom) : Bool :=
  Nat.beq a.code.1 b.code.1 && Nat.beq a.code.2.1 b.code.2.1 && Nat.beq a.code.2.2 b.code.2.2

theorem Atom.eq_of_same {a b : Atom} (h : a.same b = true) : a = b := by
  simp only [same, Bool.and_eq_true, Nat.beq_eq] at h
  rcases a with (_ | _ | _ | _) | _ <;> rcases b with (_ | _ | _ | _) | _ <;>
    obtain ⟨⟨⟨⟩, ⟨⟩⟩, ⟨⟩⟩ := h <;> rfl

inductive Premise where
  | rule (r : Rule)
  /-- Compare the scheme with its image on the fact at this place of the order. -/
  | compare (symmetry place : Nat)
  deriving Lean.ToExpr

structure Refutation where
  /-- Automorphisms, each with its inverse. -/
  symmetries : List (Move × Move)
  order : List Fact
  /-- What each variable stands for. -/
  atoms : Lookup Atom
  /-- They give the first clauses. -/
  premises : List Premise
  clauses : Lookup (List Nat)
  /-- The hints for each further clause. -/
  steps : List (List Nat)
  deriving Lean.ToExpr

def comparison (symmetry place : Nat) (own image : Fact) : List (Clause Atom) :=
  let before := if place = 0 then [] else [Atom.agree symmetry place]
  let next := Atom.agree symmetry (place + 1)
  if Atom.same (.fact own) (.fact image) then [⟨before, [next]⟩] else
    [⟨.fact own :: before, [.fact image]⟩, ⟨.fact own :: before, [next]⟩, ⟨before, [.fact image, next]⟩]

def Premise.clauses (n m : Nat) [NeZero m] (L : Listing) (kind : Kind) (size : Nat) (symmetries : List (Move × Move))
    (order : List Fact) : Premise → List (Clause Atom)
  | rule r => (r.clauses n m L kind size).map fun c => ⟨c.premises.map .fact, c.options.map .fact⟩
  | compare symmetry place => Option.getD (dflt := []) do
    let own ← order[place]?
    comparison symmetry place own (← own.image n m kind (← symmetries[symmetry]?).2)

/-- The literals start with these atoms, all with this sign, and the others pass the test `rest`. -/
def startsWith (meaning : Lookup Atom) (sign : Nat) (rest : List Nat → Bool) : List Atom → List Nat → Bool
  | [], literals => rest literals
  | _, [] => false
  | a :: atoms, literal :: literals =>
    Nat.beq (Nat.mod literal 2) sign && a.same (meaning.get (Nat.div literal 2)) &&
      startsWith meaning sign rest atoms literals

theorem startsWith_sound {meaning sign rest atoms} : ∀ {literals}, startsWith meaning sign rest atoms literals = true →
    (∀ a ∈ atoms, ∃ literal ∈ literals, literal % 2 = sign ∧ a = meaning.get (literal / 2)) ∧
      ∃ others ⊆ literals, rest others = true := by
  induction atoms with
  | nil => exact fun h => ⟨nofun, _, List.Subset.refl _, by simpa [startsWith] using h⟩
  | cons a atoms ih =>
    rintro (_ | ⟨literal, literals⟩) h
    · cases h
    simp only [startsWith, Bool.and_eq_true, Nat.beq_eq] at h
    have ⟨later, others, part, passes⟩ := ih h.2
    refine ⟨List.forall_mem_cons.2 ⟨⟨literal, .head _, h.1.1, Atom.eq_of_same h.1.2⟩, fun b mem => ?_⟩,
      others, List.subset_cons_of_subset _ part, passes⟩
    exact (later b mem).imp fun _ => And.imp_left (.tail _)

/-- The clauses from this `number` on are the `expected` ones. -/
def matchClauses (meaning : Lookup Atom) (clauses : Lookup (List Nat)) :
    (expected : List (Clause Atom)) → (number : Nat) → Bool
  | [], _ => true
  | c :: later, number =>
    startsWith meaning 1 (startsWith meaning 0 List.isEmpty c.options) c.premises (clauses.get number) &&
      matchClauses meaning clauses later (Nat.add number 1)

def checkRefutation (n m : Nat) [NeZero m] (L : Listing) (kind : Kind) (size : Nat) (r : Refutation) : Bool :=
  let expected := r.premises.flatMap (Premise.clauses n m L kind size r.symmetries r.order)
  isSample n m (L.offers n m) 0 && r.symmetries.all (fun (f, g) => Move.undoes n m L f g && Move.undoes n m L g f) &&
    matchClauses r.atoms r.clauses expected 0 && checkLrat r.clauses r.steps expected.length

theorem unsatisfiable {atoms clauses steps} {expected : List (Clause Atom)} (truth : Atom → Prop)
    (matched : matchClauses atoms clauses expected 0 = true) (proof : checkLrat clauses steps expected.length = true) :
    ¬ ∀ c ∈ expected, c.Holds truth := by
  intro all
  suffices ∀ start, matchClauses atoms clauses expected start = true → ∀ i, start ≤ i → i < start + expected.length →
      ∃ literal ∈ clauses.get i, Satisfied (fun v => truth (atoms.get v)) literal from
    lrat_sound proof fun i early => this 0 matched i (by omega) (by omega)
  clear matched proof
  induction expected with
  | nil => intro _ _ _ _ h; simp at h; omega
  | cons c later ih =>
    intro start matched i low high
    have ⟨first, rest⟩ := List.forall_mem_cons.1 all
    rw [matchClauses, Bool.and_eq_true] at matched
    by_cases here : i = start
    · have ⟨premises, others, part, options⟩ := startsWith_sound (here ▸ matched.1)
      by_cases failing : ∃ a ∈ c.premises, ¬ truth a
      · have ⟨a, mem, no⟩ := failing
        obtain ⟨literal, listed, sign, rfl⟩ := premises a mem
        exact ⟨literal, listed, iff_of_false no (by omega)⟩
      · have ⟨a, mem, yes⟩ := first (by simpa using failing)
        obtain ⟨literal, listed, sign, rfl⟩ := (startsWith_sound options).1 a mem
        exact ⟨literal, part listed, iff_of_true yes sign⟩
    · exact ih rest (start + 1) matched.2 i (by omega) (by simp at high; omega)

theorem refutation_sound (listed : Lists L C) (r) (h : checkRefutation n m L kind size r = true) :
    ¬ HasScheme C kind size := by
  intro ⟨any⟩
  simp only [checkRefutation, Bool.and_eq_true, List.all_eq_true] at h
  obtain ⟨⟨⟨empty, automorphic⟩, matched⟩, proof⟩ := h
  have ⟨_, ⟨c, concept, _⟩, _⟩ := listed.isSample empty
  have ⟨σ, tidy, least⟩ := exists_least (fun σ => Fact.Holds σ) r.order _ (any.exists_tidy ⟨c, concept⟩)
  let image symmetry (p : Move × Move) (h : r.symmetries[symmetry]? = some p) :=
    σ.moved listed (automorphic p (List.mem_of_getElem? h)).1 (automorphic p (List.mem_of_getElem? h)).2
  let truth : Atom → Prop
    | .fact a => a.Holds σ
    | .agree symmetry length => ∀ p h, ∀ a ∈ r.order.take length, (a.Holds σ ↔ a.Holds (image symmetry p h))
  refine unsatisfiable truth matched proof fun c mem => ?_
  obtain ⟨premise, -, mem⟩ := List.mem_flatMap.1 mem
  cases premise with
  | rule rule =>
    obtain ⟨c, ofRule, rfl⟩ := List.mem_map.1 mem
    intro given
    have ⟨a, option, holds⟩ := rule.sound listed tidy c ofRule fun _ mem => given _ (List.mem_map_of_mem mem)
    exact ⟨_, List.mem_map_of_mem option, holds⟩
  | compare symmetry place =>
    simp only [Premise.clauses] at mem
    rcases hown : r.order[place]? with _ | own
    · simp [hown] at mem
    rcases hp : r.symmetries[symmetry]? with _ | p
    · simp [hown, hp] at mem
    rcases hother : own.image n m kind p.2 with _ | other
    · simp [hown, hp, hother] at mem
    have moved : own.Holds (image symmetry p hp) ↔ other.Holds σ := Fact.image_holds σ listed _ _ hother
    have noLess (agree : truth (.agree symmetry place)) (h : truth (.fact own)) : truth (.fact other) :=
      moved.1 (least _ (tidy.moved listed _ _) place own hown (agree p hp) h)
    have next (agree : truth (.agree symmetry place)) (same : truth (.fact own) ↔ truth (.fact other)) :
        truth (.agree symmetry (place + 1)) := by
      intro q hq a mem
      obtain rfl : p = q := Option.some.inj (hp.symm.trans hq)
      rw [List.take_add_one, hown, List.mem_append] at mem
      exact mem.elim (agree p hp a) fun mem => List.mem_singleton.1 mem ▸ same.trans moved.symm
    have before (h : ∀ a ∈ if place = 0 then [] else [Atom.agree symmetry place], truth a) :
        truth (.agree symmetry place) := by
      split at h
      next first => simp [first, truth]
      next => exact h _ (.head _)
    replace mem : c ∈ comparison symmetry place own other := by simpa [hown, hp, hother] using mem
    unfold comparison at mem
    generalize (if place = 0 then [] else [Atom.agree symmetry place]) = earlier at mem before
    clear_value truth
    dsimp only at mem
    split at mem <;> simp only [List.mem_cons, List.not_mem_nil, or_false] at mem
    next fixed => exact mem ▸ fun given => ⟨_, .head _, next (before given) (Atom.eq_of_same fixed ▸ .rfl)⟩
    rcases mem with rfl | rfl | rfl <;> intro given
    · have ⟨own, earlier⟩ := List.forall_mem_cons.1 given
      exact ⟨_, .head _, noLess (before earlier) own⟩
    · have ⟨own, earlier⟩ := List.forall_mem_cons.1 given
      exact ⟨_, .head _, next (before earlier) (iff_of_true own (noLess (before earlier) own))⟩
    by_cases holds : truth (.fact other)
    · exact ⟨_, .head _, holds⟩
    · exact ⟨_, .tail _ (.head _), next (before given) (iff_of_false (mt (noLess (before given)) holds) holds)⟩

/-! ## Reading. A line starts with the number of its constructor. -/

def Fact.read : List Nat → Option Fact
  | [0, s, M] => sends s M
  | [1, s, u] => keeps s u
  | [2, M, u] => right M u
  | [3, M, c] => picks M c
  | _ => none

def Atom.read : List Nat → Option Atom
  | [4, symmetry, length] => agree symmetry length
  | line => (Fact.read line).map fact

def Premise.read : List Nat → Option Premise
  | [0, s] => rule (.someMessage s)
  | [1, s, a, b] => rule (.oneMessage s a b)
  | [2, s, M, u] => rule (.serves s M u)
  | [3, M, u, v] => rule (.oneLabel M u v)
  | [4, M, u] => rule (.onKept M u)
  | [5, M, x] => rule (.someLabel M x)
  | [6, M] => rule (.someConcept M)
  | [7, M, c, u] => rule (.onlyConcept M c u)
  | 8 :: count :: rest => rule (.tight (rest.take count) (rest.drop count))
  | 9 :: s :: us => rule (.few s us)
  | 10 :: s :: us => rule (.whole s us)
  | [11, s, e, u] => rule (.sameKept s e u)
  | [12, s, e, M] => rule (.sameMessage s e M)
  | [13, s, d, e] => rule (.rivals s d e)
  | [14, symmetry, place] => compare symmetry place
  | _ => none

def Refutation.read (symmetries : List (Move × Move)) (order atoms premises clauses steps : String) : Refutation :=
  have : Inhabited Atom := ⟨.agree 0 0⟩
  { symmetries
    order := readEach Fact.read order
    atoms := .ofArray (readEach Atom.read atoms).toArray
    premises := readEach Premise.read premises
    clauses := .ofArray (readLines clauses).toArray
    steps := readLines steps }

end SampleComp
