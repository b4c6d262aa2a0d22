import Lean.ToExpr
import SampleComp.Masks

/-! Upper ends. A scheme is given by ranges of samples that share a message. `Table`, `Cover` and `Triggers` show,
each in its own way, that the ranges leave no sample out. -/
namespace SampleComp

variable {n m : Nat} [NeZero m]

/-- The samples that hold `kept` and lie inside `allows` may keep `kept`, which decodes to `predicts`. -/
structure Range where
  kept : Nat
  allows : Nat
  predicts : Nat
  deriving Lean.ToExpr

def Range.Holds (r : Range) (sample : Nat) : Prop := r.kept ≼ sample ∧ sample ≼ r.allows

def Range.isOfKind (n m : Nat) (L : Listing) (kind : Kind) (size : Nat) (r : Range) : Bool :=
  let predictor := ofBits n m r.predicts
  sub r.kept r.allows && sub r.allows (bits predictor) &&
    Nat.ble (points (ofBits n m r.kept)).length size &&
    bif kind.proper then L.contains predictor else isTotal predictor

/-- The messages ascend, and equal ones have the same predictor. -/
def ascending : List (Nat × Nat) → Bool
  | a :: b :: rest => (Nat.blt a.1 b.1 || Nat.beq a.1 b.1 && Nat.beq a.2 b.2) && ascending (b :: rest)
  | _ => true

theorem ascending_head {a rest} (h : ascending (a :: rest) = true) :
    ascending rest = true ∧ ∀ b ∈ rest, a.1 < b.1 ∨ a.1 = b.1 ∧ a.2 = b.2 := by
  induction rest generalizing a with
  | nil => simp [ascending]
  | cons b rest ih =>
    simp only [ascending, Bool.and_eq_true, Bool.or_eq_true, Nat.blt_eq, Nat.beq_eq] at h
    refine ⟨h.2, List.forall_mem_cons.2 ⟨h.1, fun c hc => ?_⟩⟩
    have := (ih h.2).2 c hc
    omega

theorem decoder_of_ascending {pairs} (h : ascending pairs = true) :
    ∃ decode : Nat → Nat, ∀ a ∈ pairs, decode a.1 = a.2 := by
  induction pairs with
  | nil => exact ⟨id, nofun⟩
  | cons a rest ih =>
    have ⟨tail, later⟩ := ascending_head h
    have ⟨decode, agrees⟩ := ih tail
    refine ⟨fun key => if key = a.1 then a.2 else decode key, List.forall_mem_cons.2 ⟨by simp, fun b hb => ?_⟩⟩
    have := later b hb
    have := agrees b hb
    dsimp only
    split <;> omega

def entries (n m : Nat) [NeZero m] (kind : Kind) (ranges : List Range) : List (Nat × Nat) :=
  ranges.map fun r => (messageOf n m kind r.kept, r.predicts)

/-- Two ranges that keep different sets share no sample, except those that hold a `peeled` set. -/
def apart (offers : List Nat) (peeled ranges : List Range) : Bool :=
  ranges.all fun a => ranges.all fun b =>
    !(sub a.kept b.allows && sub b.kept a.allows) || Nat.beq a.kept b.kept ||
      let both := a.kept ||| b.kept
      !isOffered offers both || peeled.any fun p => sub p.kept both

/-- A sample uses the first `peeled` range whose kept set it holds, or failing that any of the other `ranges`. -/
def Uses (peeled ranges : List Range) (sample : Nat) (r : Range) : Prop :=
  r.Holds sample ∧ match peeled.find? fun p => sub p.kept sample with
    | some first => r = first
    | none => r ∈ ranges

theorem Uses.mem {peeled ranges sample r} (h : Uses peeled ranges sample r) : r ∈ peeled ++ ranges := by
  have := h.2
  split at this
  next found => exact List.mem_append_left _ (this ▸ List.mem_of_find?_eq_some found)
  next => exact List.mem_append_right _ this

theorem Uses.stable {offers peeled ranges s t a b} (disjoint : apart offers peeled ranges = true)
    (offered : ∃ offer ∈ offers, s ≼ offer) (ha : Uses peeled ranges s a) (hb : Uses peeled ranges t b)
    (above : a.kept ≼ t) (below : t ≼ s) : b.kept = a.kept := by
  obtain ⟨inA, firstA⟩ := ha
  obtain ⟨inB, firstB⟩ := hb
  split at firstA
  next found =>
    subst firstA
    have ⟨_, before, after, split, earlier⟩ := List.find?_eq_some_iff_append.1 found
    have : peeled.find? (fun p => sub p.kept t) = some a := by
      refine List.find?_eq_some_iff_append.2 ⟨sub_iff.2 above, before, after, split, fun p hp => ?_⟩
      have := earlier p hp
      simp only [Bool.not_eq_true', ← Bool.not_eq_true, sub_iff] at this ⊢
      exact fun inside => this (inside.trans below)
    rw [this] at firstB
    rw [firstB]
  next found =>
    simp only [List.find?_eq_none, sub_iff] at found
    have : peeled.find? (fun p => sub p.kept t) = none :=
      List.find?_eq_none.2 fun p hp inside => found p hp ((sub_iff.1 inside).trans below)
    rw [this] at firstB
    have both : a.kept ||| b.kept ≼ s := or_sub inA.1 (inB.1.trans below)
    have pair := List.all_eq_true.1 (List.all_eq_true.1 disjoint a firstA) b firstB
    have ⟨offer, listed, inside⟩ := offered
    have isOffered : isOffered offers (a.kept ||| b.kept) = true :=
      List.any_eq_true.2 ⟨offer, listed, sub_iff.2 (both.trans inside)⟩
    simp only [sub_iff.2 (above.trans inB.2), sub_iff.2 ((inB.1.trans below).trans inA.2), isOffered,
      Bool.and_self, Bool.not_true, Bool.false_or, Bool.or_eq_true, Nat.beq_eq, List.any_eq_true, sub_iff] at pair
    exact pair.elim Eq.symm fun ⟨p, hp, inside⟩ => (found p hp (inside.trans both)).elim

theorem scheme_of_ranges {L} {C : Class n m} (listed : Lists L C) {kind size} {peeled ranges : List Range}
    (ofKind : ∀ r ∈ peeled ++ ranges, r.isOfKind n m L kind size = true)
    (decoder : ∃ decode : Nat → Nat, ∀ a ∈ entries n m kind (peeled ++ ranges), decode a.1 = a.2)
    (disjoint : kind.stable = true → apart (L.offers n m) peeled ranges = true)
    (covered : ∀ S, Realizable C S → ∃ r, Uses peeled ranges (bits S) r) : HasScheme C kind size := by
  have ⟨decode, decodes⟩ := decoder
  have ⟨range, uses⟩ : ∃ range : Labelling n m → Range, ∀ S, Realizable C S → Uses peeled ranges (bits S) (range S) :=
    have : Nonempty Range := ⟨0, 0, 0⟩
    ⟨fun S => Classical.epsilon (Uses peeled ranges (bits S)), fun S h => Classical.epsilon_spec (covered S h)⟩
  have kept S h : bits (ofBits n m (range S).kept) = (range S).kept := bits_ofBits (uses S h).1.1
  have decoded S (h : Realizable C S) :
      decode (bits (shown kind (ofBits n m (range S).kept))) = (range S).predicts := by
    rw [← messageOf_bits, kept S h]
    exact decodes _ (List.mem_map.2 ⟨_, (uses S h).mem, rfl⟩)
  have facts S h := ofKind _ (uses S h).mem
  simp only [Range.isOfKind, Bool.and_eq_true, sub_iff, Nat.ble_eq] at facts
  exact ⟨{
    compress := fun S => ofBits n m (range S).kept
    reconstruct := fun K => ofBits n m (decode (bits (shown kind K)))
    keeps_part := fun S h => ofBits_within (uses S h).1.1
    keeps_few := fun S h => (facts S h).1.2
    is_right := fun S h => decoded S h ▸ bits_sub_bits.1 ((uses S h).1.2.trans (facts S h).1.1.2)
    admissible := fun S h => by
      have := (facts S h).2
      rw [decoded S h]
      cases proper : kind.proper <;> simpa [proper, isTotal_iff, listed.concepts] using this
    unlabelled := fun no _ _ same => by rw [shown_eq no same]
    stable := fun stable S T h above below => by
      rw [← bits_sub_bits, kept S h] at above
      rw [Uses.stable (disjoint stable) ((listed.samples S).1 h) (uses S h) (uses T (h.part below)) above
        (bits_sub_bits.2 below)] }⟩

/-- All that a table without triggers must meet, except to leave no sample out. -/
def checkRanges (n m : Nat) [NeZero m] (L : Listing) (kind : Kind) (size : Nat) (ranges : List Range) : Bool :=
  ranges.all (Range.isOfKind n m L kind size) && ascending (entries n m kind ranges) &&
    (!kind.stable || apart (L.offers n m) [] ranges)

theorem scheme_of_cover {L} {C : Class n m} (listed : Lists L C) {kind size ranges}
    (h : checkRanges n m L kind size ranges = true)
    (covered : ∀ S, Realizable C S → (∀ r ∈ ranges, r.kept ≼ r.allows ∧ r.allows ≼ bits (ofBits n m r.predicts)) →
      ∃ r ∈ ranges, r.Holds (bits S)) : HasScheme C kind size := by
  simp only [checkRanges, Bool.and_eq_true, List.all_eq_true] at h
  obtain ⟨⟨ofKind, sorted⟩, disjoint⟩ := h
  refine scheme_of_ranges (peeled := []) listed ofKind (decoder_of_ascending sorted)
    (fun stable => by simpa [stable] using disjoint) fun S realizable => ?_
  simp only [Range.isOfKind, Bool.and_eq_true, sub_iff] at ofKind
  exact (covered S realizable fun r mem => (ofKind r mem).1.1).imp fun _ => And.symm

end SampleComp
