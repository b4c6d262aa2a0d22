import Lean.ToExpr
import SampleComp.Sends

/-! Lower ends from weighted samples, which weigh more than all the messages can serve. -/
namespace SampleComp

variable {n m : Nat}

/-- `shown` is what the decoder would see if the whole sample were kept. -/
structure Weighted where
  sample : Nat
  shown : Nat
  weight : Nat
  deriving Lean.ToExpr

def total (l : List Weighted) : Nat := l.foldl (fun sum a => Nat.add sum a.weight) 0

@[simp] theorem total_nil : total [] = 0 := rfl

@[simp] theorem total_cons {a l} : total (a :: l) = a.weight + total l := by
  suffices ∀ start, l.foldl (fun sum a => Nat.add sum a.weight) start = start + total l by
    simpa [total] using this a.weight
  induction l with
  | nil => simp
  | cons b l ih => intro start; rw [total, List.foldl_cons, List.foldl_cons, ih, ih]; simp [Nat.add_assoc]

open Classical in
/-- The weight of the samples that have a property. -/
noncomputable def weightOf (P : Weighted → Prop) : List Weighted → Nat
  | [] => 0
  | a :: l => (if P a then a.weight else 0) + weightOf P l

theorem weightOf_le_total (P l) : weightOf P l ≤ total l := by
  induction l with
  | nil => exact Nat.le_refl _
  | cons a l ih => rw [weightOf, total_cons]; split <;> omega

theorem weightOf_all {P l} (h : ∀ a ∈ l, P a) : weightOf P l = total l := by
  induction l <;> simp_all [weightOf]

theorem weightOf_filter {P Q : Weighted → Prop} {l} (f : Weighted → Bool) (h : ∀ a ∈ l, P a → f a = true ∧ Q a) :
    weightOf P l ≤ weightOf Q (l.filter f) := by
  induction l with
  | nil => exact Nat.le_refl _
  | cons a l ih =>
    have ⟨first, rest⟩ := List.forall_mem_cons.1 h
    have := ih rest
    by_cases holds : P a
    · simpa [weightOf, holds, first holds] using this
    · cases kept : f a <;> simp [weightOf, holds, kept] <;> omega

theorem weightOf_mono {P Q : Weighted → Prop} {l} (h : ∀ a ∈ l, P a → Q a) : weightOf P l ≤ weightOf Q l := by
  have := weightOf_filter (fun _ => true) fun a mem holds => ⟨rfl, h a mem holds⟩
  rwa [List.filter_eq_self.2 fun _ _ => rfl] at this

theorem weightOf_none {P : Weighted → Prop} {l} (h : ∀ a ∈ l, ¬ P a) : weightOf P l = 0 := by
  induction l <;> simp_all [weightOf]

theorem weightOf_or (P Q : Weighted → Prop) (l) : weightOf (fun a => P a ∨ Q a) l ≤ weightOf P l + weightOf Q l := by
  induction l with
  | nil => exact Nat.le_refl _
  | cons a l ih => by_cases p : P a <;> by_cases q : Q a <;> simp [weightOf, p, q] <;> omega

/-- Split into cases, and bound each. -/
theorem weightOf_cases {l} (Q : α → Weighted → Prop) (bound : α → Nat) {cases : List α}
    (each : ∀ c ∈ cases, weightOf (Q c) l ≤ bound c) :
    weightOf (fun a => ∃ c ∈ cases, Q c a) l ≤ (cases.map bound).sum := by
  induction cases with
  | nil => simp [weightOf_none]
  | cons c cases ih =>
    have ⟨first, rest⟩ := List.forall_mem_cons.1 each
    simp only [List.mem_cons, exists_eq_or_imp, List.map_cons, List.sum_cons]
    exact Nat.le_trans (weightOf_or ..) (Nat.add_le_add first (ih rest))

/-! ## The most weight that one predictor serves -/

def largest : List Nat → Nat := List.foldr max 0

theorem le_largest {a : Nat} {l : List Nat} (h : a ∈ l) : a ≤ largest l := by
  induction l with
  | nil => cases h
  | cons b l ih =>
    rcases List.mem_cons.1 h with rfl | h
    · exact Nat.le_max_left ..
    · exact Nat.le_trans (ih h) (Nat.le_max_right ..)

def otherLabels (x : Fin n) (y : Fin m) : Nat := maskOf (((List.finRange m).filter (· != y)).map (index x))

/-- For each point, and for each label there, the examples that predicting it gets wrong. -/
def choices (n m : Nat) (samples : List Weighted) : List (List Nat) :=
  let used := ofBits n m (unionOf (·.sample) samples)
  (points used).map fun x => (List.finRange m).map (otherLabels x)

def best : List (List Nat) → List Weighted → Nat
  | wrongs :: later, l@(_ :: _ :: _) =>
    largest (wrongs.map fun wrong => best later (l.filter fun a => Nat.beq (Nat.land a.sample wrong) 0))
  | _, l => total l

theorem le_best [NeZero m] (h : Labelling n m) (samples l) :
    weightOf (·.sample ≼ bits h) l ≤ best (choices n m samples) l := by
  simp only [choices]
  induction points (ofBits n m (unionOf (·.sample) samples)) generalizing l with
  | nil => simpa [best] using weightOf_le_total _ l
  | cons x xs ih =>
    match l with
    | [] | [_] => exact weightOf_le_total ..
    | _ :: _ :: _ =>
      rw [List.map_cons, best]
      refine Nat.le_trans ?_
        (le_largest (List.mem_map.2 ⟨_, List.mem_map.2 ⟨(h x).getD 0, List.mem_finRange _, rfl⟩, rfl⟩))
      refine Nat.le_trans (weightOf_filter _ fun a _ right => ⟨?_, right⟩) (ih _)
      refine Nat.beq_eq.mpr (Nat.eq_of_testBit_eq fun i => ?_)
      simp only [Nat.land_eq, Nat.testBit_and, Nat.zero_testBit, Bool.and_eq_false_imp]
      refine fun bit => Bool.eq_false_iff.2 fun wrong => ?_
      obtain ⟨y, other, rfl⟩ := List.mem_map.1 (testBit_maskOf.1 wrong)
      simp [testBit_index.1 (right _ bit)] at other

/-! ## The most weight that all messages serve -/

/-- The sum of `bound` over the messages that keep at most `size` of these points. -/
def servable (m : Nat) (bound : List Weighted → Nat) : List (Fin n) → (size : Nat) → List Weighted → Nat
  | _, _, [] => 0
  | x :: xs, size + 1, l => servable m bound xs (size + 1) l +
    ((List.finRange m).map fun y => servable m bound xs size (l.filter fun a => has a.shown (index x y))).sum
  | _, _, l => bound l

theorem le_servable {bound} {samples : List Weighted} (message : Weighted → Labelling n m)
    (inside : ∀ a ∈ samples, bits (message a) ≼ a.shown)
    (bounds : ∀ l : List Weighted, l.Sublist samples → ∀ M, weightOf (message · = M) l ≤ bound l) (xs : List (Fin n)) :
    ∀ (size) (l : List Weighted) (fixed : Labelling n m), l.Sublist samples →
      weightOf (fun a => (∀ x ∉ xs, message a x = fixed x) ∧ xs.countP (fun x => (message a x).isSome) ≤ size) l
        ≤ servable m bound xs size l := by
  induction xs with
  | nil =>
    intro size l fixed part
    cases l with
    | nil => exact Nat.zero_le _
    | cons => exact Nat.le_trans (weightOf_mono fun a _ h => funext fun x => h.1 x nofun) (bounds _ part fixed)
  | cons x xs ih =>
    intro size l fixed part
    match l, size with
    | [], _ => exact Nat.zero_le _
    | _ :: _, 0 =>
      refine Nat.le_trans (weightOf_mono fun a _ h => funext fun z => ?_)
        (bounds _ part fun z => if z ∈ x :: xs then none else fixed z)
      split
      next mem => simpa using List.countP_eq_zero.1 (Nat.le_zero.1 h.2) z mem
      next outside => exact h.1 z outside
    | b :: l, size + 1 =>
      let set (entry : Option (Fin m)) : Labelling n m := fun z => if z = x then entry else fixed z
      have agrees {a} (h : ∀ z ∉ x :: xs, message a z = fixed z) : ∀ z ∉ xs, message a z = set (message a x) z := by
        intro z hz
        by_cases same : z = x <;> simp [set, same, h z, hz]
      have keeping := weightOf_cases (l := b :: l) (cases := List.finRange m)
        (fun y a => message a x = some y ∧ _) _ fun y _ => Nat.le_trans
          (weightOf_filter (fun a => has a.shown (index x y)) fun a mem h =>
            ⟨by simpa using bits_sub.1 (inside a (part.subset mem)) x y h.1, h.2⟩)
          (ih size _ (set (some y)) (List.filter_sublist.trans part))
      refine Nat.le_trans (weightOf_mono fun a _ ⟨outside, few⟩ => ?_)
        (Nat.le_trans (weightOf_or ..) (Nat.add_le_add (ih (size + 1) _ (set none) part) keeping))
      have := agrees outside
      cases hx : message a x with
      | none => exact .inl ⟨hx ▸ this, by simpa [hx] using few⟩
      | some y => exact .inr ⟨y, List.mem_finRange y, rfl, hx ▸ this, by simpa [hx] using few⟩

variable [NeZero m] {C : Class n m} {L : Listing} {kind : Kind} {size : Nat}

def areSamples (n m : Nat) [NeZero m] (L : Listing) (kind : Kind) (samples : List Weighted) : Bool :=
  let offers := L.offers n m
  samples.all fun a => isSample n m offers a.sample && Nat.beq (messageOf n m kind a.sample) a.shown

theorem Lists.areSamples (listed : Lists L C) {samples} (h : areSamples n m L kind samples = true) :
    ∀ a ∈ samples, IsSample C a.sample ∧ messageOf n m kind a.sample = a.shown := by
  simp only [SampleComp.areSamples, List.all_eq_true, Bool.and_eq_true, Nat.beq_eq] at h
  exact fun a mem => (h a mem).imp_left listed.isSample

theorem total_le_servable (listed : Lists L C) (σ : Scheme C kind size) {samples bound}
    (valid : areSamples n m L kind samples = true)
    (bounds : ∀ l : List Weighted, l.Sublist samples → ∀ s, IsSample C s →
      weightOf (·.sample ≼ bits (σ.predicts (σ.sends s))) l ≤ bound l) :
    total samples ≤ servable m bound (List.finRange n) size samples := by
  have valid := listed.areSamples valid
  refine Nat.le_trans (Nat.le_of_eq (weightOf_all fun a mem => ⟨by simp, ?few⟩).symm)
    (le_servable (fun a => shown kind (σ.keptOf a.sample)) (fun a mem => ?inside) (fun l part M => ?bounds)
      _ size _ (fun _ => none) (.refl _))
  case few =>
    rw [List.countP_eq_length_filter, ← points, points_shown]
    exact σ.kept_few (valid a mem).1
  case inside =>
    have ⟨⟨S, _, same⟩, shows⟩ := valid a mem
    have := σ.kept_within (valid a mem).1
    rw [← shows]
    rw [← same, ofBits_bits] at this
    rw [← same, messageOf_bits, bits_sub_bits]
    exact shown_within this
  case bounds =>
    by_cases sent : ∃ b ∈ l, shown kind (σ.keptOf b.sample) = M
    · obtain ⟨b, hb, rfl⟩ := sent
      refine Nat.le_trans (weightOf_mono fun a mem same => ?_) (bounds l part _ (valid b (part.subset hb)).1)
      simpa only [Scheme.sends, same] using σ.right (valid a (part.subset mem)).1
    · simp [weightOf_none fun a mem same => sent ⟨a, mem, same⟩]

def bestOfKind (L : Listing) (kind : Kind) (choices : List (List Nat)) (l : List Weighted) : Nat :=
  match L, kind.proper with
  | .rows masks, true => largest (masks.map fun concept => total (l.filter fun a => sub a.sample concept))
  | _, _ => best choices l

def checkWeights (n m : Nat) [NeZero m] (L : Listing) (kind : Kind) (size : Nat) (samples : List Weighted) : Bool :=
  areSamples n m L kind samples &&
    Nat.blt (servable m (bestOfKind L kind (choices n m samples)) (List.finRange n) size samples) (total samples)

theorem weights_sound (listed : Lists L C) (samples) (h : checkWeights n m L kind size samples = true) :
    ¬ HasScheme C kind size := by
  intro ⟨σ⟩
  simp only [checkWeights, Bool.and_eq_true, Nat.blt_eq] at h
  refine Nat.not_le_of_lt h.2 (total_le_servable listed σ h.1 fun l _ s sample => ?_)
  unfold bestOfKind
  split
  next proper =>
    refine Nat.le_trans ?_ (le_largest (List.mem_map.2 ⟨_, σ.predicts_row listed proper sample, rfl⟩))
    exact Nat.le_trans (weightOf_filter _ fun _ _ right => ⟨sub_iff.2 right, right⟩)
      (weightOf_le_total (·.sample ≼ _) _)
  next => exact le_best ..

/-- Counting is the case where no predictor serves more than weight 1, which is then worked out once only. -/
def checkCounting (n m : Nat) [NeZero m] (L : Listing) (kind : Kind) (size : Nat) (samples : List Weighted) : Bool :=
  areSamples n m L kind samples && Nat.ble (best (choices n m samples) samples) 1 &&
    Nat.blt (servable m (fun _ => 1) (List.finRange n) size samples) (total samples)

omit [NeZero m] in
theorem weightOf_sublist {P} {l l' : List Weighted} (h : l.Sublist l') : weightOf P l ≤ weightOf P l' := by
  induction h <;> simp only [weightOf] <;> omega

theorem counting_sound (listed : Lists L C) (samples) (h : checkCounting n m L kind size samples = true) :
    ¬ HasScheme C kind size := by
  intro ⟨σ⟩
  simp only [checkCounting, Bool.and_eq_true, Nat.blt_eq, Nat.ble_eq] at h
  exact Nat.not_le_of_lt h.2 (total_le_servable listed σ h.1.1 fun _ part _ _ =>
    Nat.le_trans (weightOf_sublist part) (Nat.le_trans (le_best ..) h.1.2))

end SampleComp
