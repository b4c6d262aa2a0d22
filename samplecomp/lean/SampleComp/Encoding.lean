import Lean.ToExpr
import SampleComp.Tidy

/-! The SAT encoding. A variable stands for a `Fact` about a scheme, and a `Rule` gives clauses that are true of every
tidy scheme. Samples, messages and sets of examples are masks. -/
namespace SampleComp

variable {n m : Nat} [NeZero m] {C : Class n m} {L : Listing} {kind : Kind} {size : Nat}

inductive Fact where
  | sends (sample message : Nat)
  | keeps (sample examples : Nat)
  | right (message examples : Nat)
  | picks (message concept : Nat)
  deriving Lean.ToExpr

def Fact.Holds (σ : Scheme C kind size) : Fact → Prop
  | sends sample message => IsSample C sample ∧ σ.sends sample = message
  | keeps sample examples => examples ≼ bits (σ.keptOf sample)
  | right message examples => examples ≼ bits (σ.predicts message)
  | picks message concept => bits (σ.predicts message) = concept

/-- If all the `premises` hold, so does one of the `options`. -/
structure Clause (α : Type) where
  premises : List α
  options : List α

def Clause.Holds (truth : α → Prop) (c : Clause α) : Prop := (∀ a ∈ c.premises, truth a) → ∃ a ∈ c.options, truth a

/-- The sublists of at most `size` members. -/
def choose : List α → (size : Nat) → List (List α)
  | a :: l, size + 1 => choose l (size + 1) ++ (choose l size).map (a :: ·)
  | _, _ => [[]]

theorem mem_choose {part l : List α} (h : part.Sublist l) : ∀ {size}, part.length ≤ size → part ∈ choose l size := by
  induction h with
  | slnil => simp [choose]
  | cons a _ ih =>
    intro size few
    cases size with
    | zero => simpa [choose] using few
    | succ => exact List.mem_append_left _ (ih few)
  | cons_cons a _ ih =>
    intro size few
    cases size with
    | zero => cases few
    | succ => exact List.mem_append_right _ (List.mem_map_of_mem (ih (Nat.le_of_succ_le_succ few)))

/-- The messages that a sample can form. -/
def messages (n m : Nat) [NeZero m] (kind : Kind) (size sample : Nat) : List Nat :=
  (choose (examples (shown kind (ofBits n m sample))) size).map maskOf

omit [NeZero m] in
theorem examples_sublist {K S : Labelling n m} (h : K ⊑ S) :
    (examples K).Sublist (examples S) ∧ (examples K).length = (points K).length := by
  unfold examples points
  induction List.finRange n with
  | nil => simp
  | cons x xs ih =>
    cases hx : K x with
    | some y => simpa [hx, h x y hx] using ih
    | none => cases hS : S x <;> simp [hx, hS, ih.1, ih.2]

theorem Scheme.sends_mem (σ : Scheme C kind size) {s} (h : IsSample C s) : σ.sends s ∈ messages n m kind size s :=
  have ⟨part, length⟩ := examples_sublist (shown_within (kind := kind) (σ.kept_within h))
  List.mem_map_of_mem (mem_choose part (by simpa [length] using σ.kept_few h))

def among (l : List Nat) (a : Nat) : Bool := l.any (Nat.beq a)

theorem among_iff {l a} : among l a = true ↔ a ∈ l := by simp [among]

/-- No predictor is right on both. -/
def clash (n m a b : Nat) : Bool := !isLabelling n m (a ||| b)

omit [NeZero m] in
theorem not_clash {h : Labelling n m} {a b} (ha : a ≼ bits h) (hb : b ≼ bits h) : ¬ clash n m a b = true := by
  simp [clash, isLabelling_of_sub (or_sub ha hb)]

def allClash (n m : Nat) : List Nat → Bool
  | [] => true
  | s :: rest => rest.all (clash n m s) && allClash n m rest

theorem Scheme.sends_nodup (σ : Scheme C kind size) {l} (samples : ∀ s ∈ l, IsSample C s)
    (h : allClash n m l = true) : (l.map σ.sends).Nodup := by
  induction l with
  | nil => simp
  | cons s l ih =>
    have ⟨first, rest⟩ := List.forall_mem_cons.1 samples
    simp only [allClash, Bool.and_eq_true, List.all_eq_true] at h
    refine List.nodup_cons.2 ⟨fun mem => ?_, ih rest h.2⟩
    have ⟨t, mem, same⟩ := List.mem_map.1 mem
    exact not_clash (σ.right first) (same ▸ σ.right (rest t mem)) (h.1 t mem)

/-! ## The rules

Each has a definition of its own, because the kernel copies the whole body of a function at each call. A rule that does
not apply gives no clauses. -/
namespace Clauses

variable (n m : Nat) [NeZero m] (L : Listing) (kind : Kind) (size : Nat)

def given (condition : Bool) (clauses : List (Clause Fact)) : List (Clause Fact) := bif condition then clauses else []

def sample (mask : Nat) : Bool := isSample n m (L.offers n m) mask

/-- With the example number `added`, the sample keeps that. -/
def keepsAdded (s added : Nat) : Fact := .keeps (withBit s added) (withBit 0 added)

/-- A sample sends a message that it can form. -/
def someMessage (s : Nat) := given (sample n m L s) [⟨[], (messages n m kind size s).map (.sends s)⟩]

/-- It sends only one. -/
def oneMessage (s a b : Nat) := given (!Nat.beq a b) [⟨[.sends s a, .sends s b], []⟩]

/-- The predictor of that message is right on the sample. -/
def serves (s M u : Nat) := given (sub u s) [⟨[.sends s M], [.right M u]⟩]

/-- A predictor has one label at each point. -/
def oneLabel (M u v : Nat) := given (clash n m u v) [⟨[.right M u, .right M v], []⟩]

/-- It is right on the kept examples, if it sees their labels. -/
def onKept (M u : Nat) := given (kind.labelled && sample n m L M && sub u M) [⟨[], [.right M u]⟩]

/-- Unless the scheme is proper, it has a label at each point that a concept has there. -/
def someLabel (M x : Nat) :=
  if h : x < n then
    let offered := ((List.finRange m).map fun y => withBit 0 (index ⟨x, h⟩ y)).filter (isSample n m (L.offers n m))
    given (!kind.proper && !offered.isEmpty) [⟨[], offered.map (.right M)⟩]
  else []

/-- In a proper scheme, it is a concept. -/
def someConcept (M : Nat) :=
  match L with
  | .rows masks =>
    given (kind.proper && (!kind.labelled || isSample n m masks M))
      [⟨[], (masks.filter fun concept => !kind.labelled || sub M concept).map (.picks M)⟩]
  | .cube => []

/-- It is then right on nothing outside that concept. -/
def onlyConcept (M concept u : Nat) := given (!sub u concept) [⟨[.picks M concept, .right M u], []⟩]

/-- Clashing samples that can form no more messages than there are samples use `all` of them. -/
def tight (samples all : List Nat) :=
  let formed := samples.map fun s => (s, messages n m kind size s)
  given (samples.all (sample n m L) && allClash n m samples && all.length ≤ samples.length &&
      formed.all fun (_, own) => own.all (among all))
    (all.map fun M => ⟨[], (formed.filter fun (_, own) => among own M).map fun (s, _) => .sends s M⟩)

/-- A sample does not keep more than `size` examples. -/
def few (s : Nat) (kept : List Nat) :=
  given (sample n m L s && size < (points (ofBits n m (unionOf id kept))).length) [⟨kept.map (.keeps s), []⟩]

/-- A sample that keeps all of itself sends just that. -/
def whole (s : Nat) (kept : List Nat) :=
  given (sample n m L s && sub s (unionOf id kept)) [⟨kept.map (.keeps s), [.sends s (messageOf n m kind s)]⟩]

/-- In a stable scheme, an added example that is not kept does not change whether others are. -/
def sameKept (s added u : Nat) :=
  given (kind.stable && sample n m L (withBit s added))
    [⟨[.keeps (withBit s added) u], [keepsAdded s added, .keeps s u]⟩,
     ⟨[.keeps s u], [keepsAdded s added, .keeps (withBit s added) u]⟩]

/-- It does not change the message either, so the predictor is right on it. -/
def sameMessage (s added M : Nat) :=
  given (kind.stable && sample n m L (withBit s added))
    [⟨[.sends s M], [keepsAdded s added, .right M (withBit 0 added)]⟩]

/-- Of two added examples that clash, one is therefore kept. -/
def rivals (s d e : Nat) :=
  given (kind.stable && sample n m L (withBit s d) && sample n m L (withBit s e) &&
      clash n m (withBit 0 d) (withBit 0 e))
    [⟨[], [keepsAdded s d, keepsAdded s e]⟩]

end Clauses

inductive Rule where
  | someMessage (sample : Nat)
  | oneMessage (sample first second : Nat)
  | serves (sample message examples : Nat)
  | oneLabel (message first second : Nat)
  | onKept (message examples : Nat)
  | someLabel (message point : Nat)
  | someConcept (message : Nat)
  | onlyConcept (message concept examples : Nat)
  | tight (samples messages : List Nat)
  | few (sample : Nat) (kept : List Nat)
  | whole (sample : Nat) (kept : List Nat)
  | sameKept (sample added examples : Nat)
  | sameMessage (sample added message : Nat)
  | rivals (sample first second : Nat)
  deriving Lean.ToExpr

def Rule.clauses (n m : Nat) [NeZero m] (L : Listing) (kind : Kind) (size : Nat) : Rule → List (Clause Fact)
  | someMessage s => Clauses.someMessage n m L kind size s
  | oneMessage s a b => Clauses.oneMessage s a b
  | serves s M u => Clauses.serves s M u
  | oneLabel M u v => Clauses.oneLabel n m M u v
  | onKept M u => Clauses.onKept n m L kind M u
  | someLabel M x => Clauses.someLabel n m L kind M x
  | someConcept M => Clauses.someConcept n m L kind M
  | onlyConcept M concept u => Clauses.onlyConcept M concept u
  | tight samples all => Clauses.tight n m L kind size samples all
  | few s kept => Clauses.few n m L size s kept
  | whole s kept => Clauses.whole n m L kind s kept
  | sameKept s added u => Clauses.sameKept n m L kind s added u
  | sameMessage s added M => Clauses.sameMessage n m L kind s added M
  | rivals s d e => Clauses.rivals n m L kind s d e

/-! ## Their soundness -/

theorem unionOf_sub {l : List Nat} {a} (h : ∀ u ∈ l, u ≼ a) : unionOf id l ≼ a :=
  fun i bit => let ⟨u, mem, bit⟩ := testBit_unionOf.1 bit; h u mem i bit

theorem Scheme.unkept (σ : Scheme C kind size) (stable : kind.stable = true) {s e} (h : IsSample C (withBit s e)) :
    withBit 0 e ≼ bits (σ.keptOf (withBit s e)) ∨
      σ.keptOf s = σ.keptOf (withBit s e) ∧ withBit 0 e ≼ bits (σ.predicts (σ.sends s)) := by
  by_cases kept : (bits (σ.keptOf (withBit s e))).testBit e = true
  · exact .inl fun i bit => by simp_all
  have same : σ.keptOf s = σ.keptOf (withBit s e) := by
    refine σ.kept_stable stable h (fun i bit => ?_) fun i bit => testBit_withBit.2 (.inl bit)
    exact (testBit_withBit.1 (σ.kept_sub h i bit)).resolve_right fun same => kept (same ▸ bit)
  refine .inr ⟨same, fun i bit => ?_⟩
  simpa only [Scheme.sends, same] using σ.right h i (testBit_withBit.2 (.inr (by simpa using bit)))

theorem forall_given {condition : Bool} {l} {P : Clause Fact → Prop} (h : condition = true → ∀ a ∈ l, P a) :
    ∀ a ∈ Clauses.given condition l, P a := by
  cases condition
  · nofun
  · exact h rfl

omit [NeZero m] in
theorem single_sub {x : Fin n} {y : Fin m} {S : Labelling n m} : withBit 0 (index x y) ≼ bits S ↔ S x = some y := by
  simp [Sub, testBit_index]

omit [NeZero m] in
theorem Lists.offered (listed : Lists L C) {x : Fin n} {y : Fin m} :
    SampleComp.isSample n m (L.offers n m) (withBit 0 (index x y)) = true ↔ Offered C x y := by
  refine ⟨fun h => ?_, fun ⟨c, hc, has⟩ => ?_⟩
  · have ⟨S, ⟨c, hc, inside⟩, same⟩ := listed.isSample h
    exact ⟨c, hc, single_sub.1 (same ▸ bits_sub_bits.2 inside)⟩
  · have ⟨offer, mem, inside⟩ := (listed.samples c).1 ⟨c, hc, fun _ _ => id⟩
    exact Bool.and_eq_true_iff.2 ⟨isLabelling_of_sub (single_sub.2 has),
      List.any_eq_true.2 ⟨offer, mem, sub_iff.2 ((single_sub.2 has).trans inside)⟩⟩

omit [NeZero m] in
theorem Scheme.Tidy.onKept {σ : Scheme C kind size} (tidy : σ.Tidy) (labelled : kind.labelled = true) {M}
    (h : IsSample C M) : M ≼ bits (σ.predicts M) := by
  obtain ⟨K, realizable, rfl⟩ := h
  simpa [Scheme.predicts, bits_sub_bits] using (tidy K).onKept labelled realizable

theorem Rule.sound (listed : Lists L C) {σ : Scheme C kind size} (tidy : σ.Tidy) (rule : Rule) :
    ∀ c ∈ rule.clauses n m L kind size, c.Holds (Fact.Holds σ) := by
  cases rule with
  | someMessage s =>
    refine forall_given fun h => List.forall_mem_singleton.2 fun _ => ?_
    exact ⟨_, List.mem_map_of_mem (σ.sends_mem (listed.isSample h)), listed.isSample h, rfl⟩
  | oneMessage s a b =>
    refine forall_given fun h => List.forall_mem_singleton.2 fun given => ?_
    obtain rfl : a = b := (given _ (.head _)).2.symm.trans (given _ (.tail _ (.head _))).2
    simp at h
  | serves s M u =>
    refine forall_given fun h => List.forall_mem_singleton.2 fun given => ?_
    obtain ⟨sample, rfl⟩ := List.forall_mem_singleton.1 given
    exact ⟨_, .head _, (sub_iff.1 h).trans (σ.right sample)⟩
  | oneLabel M u v =>
    refine forall_given fun h => List.forall_mem_singleton.2 fun given => ?_
    exact (not_clash (given _ (.head _)) (given _ (.tail _ (.head _))) h).elim
  | tight samples all =>
    refine forall_given fun h => List.forall_mem_map.2 fun M mem _ => ?_
    simp only [Bool.and_eq_true, List.all_eq_true, decide_eq_true_eq, List.forall_mem_map, among_iff] at h
    obtain ⟨⟨⟨valid, clashing⟩, few⟩, complete⟩ := h
    have valid s mem := listed.isSample (valid s mem)
    have used : M ∈ samples.map σ.sends := Classical.byContradiction fun unused => by
      have := (List.nodup_cons.2 ⟨unused, σ.sends_nodup valid clashing⟩).length_le_of_subset (l₂ := all)
        (List.cons_subset.2 ⟨mem, List.forall_mem_map.2 fun s mem => complete s mem _ (σ.sends_mem (valid s mem))⟩)
      simp only [List.length_cons, List.length_map] at this
      omega
    clear mem
    obtain ⟨s, mem, rfl⟩ := List.mem_map.1 used
    exact ⟨_, List.mem_map_of_mem (List.mem_filter.2
      ⟨List.mem_map_of_mem mem, among_iff.2 (σ.sends_mem (valid s mem))⟩), valid s mem, rfl⟩
  | onKept M u =>
    refine forall_given fun h => List.forall_mem_singleton.2 fun _ => ?_
    simp only [Bool.and_eq_true, sub_iff] at h
    exact ⟨_, .head _, h.2.trans (tidy.onKept h.1.1 (listed.isSample h.1.2))⟩
  | someLabel M x =>
    simp only [Rule.clauses, Clauses.someLabel]
    split
    case isFalse => nofun
    case isTrue inRange =>
    refine forall_given fun h => List.forall_mem_singleton.2 fun _ => ?_
    simp [listed.offered] at h
    have ⟨improper, y, offered⟩ := h
    have ⟨w, says, also⟩ := (tidy (ofBits n m M)).labels improper ⟨x, inRange⟩
    exact ⟨_, List.mem_map_of_mem (List.mem_filter.2
      ⟨List.mem_map_of_mem (List.mem_finRange w), listed.offered.2 (also y offered)⟩), single_sub.2 says⟩
  | someConcept M =>
    cases L with
    | cube => nofun
    | rows masks =>
      refine forall_given fun h => List.forall_mem_singleton.2 fun _ => ?_
      rw [Bool.and_eq_true] at h
      have concept := List.contains_iff_mem.1 ((listed.concepts _).1 ((tidy (ofBits n m M)).concept h.1))
      refine ⟨_, List.mem_map_of_mem (List.mem_filter.2 ⟨concept, ?_⟩), rfl⟩
      cases labelled : kind.labelled
      · rfl
      · exact sub_iff.2 (tidy.onKept labelled (listed.isSample (by simpa [labelled, Listing.offers] using h.2)))
  | onlyConcept M c u =>
    refine forall_given fun h => List.forall_mem_singleton.2 fun given => ?_
    obtain rfl : _ = c := given _ (.head _)
    simp [sub_iff.2 (given _ (.tail _ (.head _)))] at h
  | few s us =>
    refine forall_given fun h => List.forall_mem_singleton.2 fun given => ?_
    simp only [Bool.and_eq_true, decide_eq_true_eq] at h
    have := (ofBits_within (unionOf_sub (List.forall_mem_map.1 given))).points.length_le
    have := σ.kept_few (listed.isSample h.1)
    omega
  | whole s us =>
    refine forall_given fun h => List.forall_mem_singleton.2 fun given => ?_
    simp only [Bool.and_eq_true, sub_iff] at h
    have sample := listed.isSample h.1
    have all := (σ.kept_sub sample).antisymm (h.2.trans (unionOf_sub (List.forall_mem_map.1 given)))
    exact ⟨_, .head _, sample, (messageOf_bits ..).symm.trans (congrArg _ all)⟩
  | sameKept s e u =>
    refine forall_given fun h => ?_
    rw [Bool.and_eq_true] at h
    rcases σ.unkept h.1 (listed.isSample h.2) with kept | ⟨same, _⟩
    · simp [Clause.Holds, Fact.Holds, Clauses.keepsAdded, kept]
    · simp +contextual [Clause.Holds, Fact.Holds, same]
  | sameMessage s e M =>
    refine forall_given fun h => List.forall_mem_singleton.2 fun given => ?_
    rw [Bool.and_eq_true] at h
    obtain ⟨_, rfl⟩ := List.forall_mem_singleton.1 given
    simpa [Fact.Holds, Clauses.keepsAdded] using (σ.unkept h.1 (listed.isSample h.2)).imp_right And.right
  | rivals s d e =>
    refine forall_given fun h => List.forall_mem_singleton.2 fun _ => ?_
    simp only [Bool.and_eq_true] at h
    obtain ⟨⟨⟨stable, first⟩, second⟩, clashing⟩ := h
    rcases σ.unkept stable (listed.isSample first) with kept | ⟨_, rightOnFirst⟩
    · exact ⟨_, .head _, kept⟩
    rcases σ.unkept stable (listed.isSample second) with kept | ⟨_, rightOnSecond⟩
    · exact ⟨_, .tail _ (.head _), kept⟩
    exact (not_clash rightOnFirst rightOnSecond clashing).elim

end SampleComp
