import SampleComp.Ranges

/-! The check of a table on all samples. It splits them by what they have at the first points. For the other points it
has a bit for each sample, so that one operation on large numbers marks thousands of them. -/
namespace SampleComp

variable {n m : Nat}

/-- Whether the range has samples with this entry at `x`. -/
@[inline] def Range.fits (r : Range) (x : Fin n) : Option (Fin m) → Bool
  | none => (ofBits n m r.kept x).isNone
  | some y => has r.allows (index x y)

def allEntries (m : Nat) : List (Option (Fin m)) := none :: (List.finRange m).map some

theorem mem_allEntries (entry : Option (Fin m)) : entry ∈ allEntries m := by
  cases entry <;> simp [allEntries]

def digit : Option (Fin m) → Nat
  | none => m
  | some y => y

/-- The place of a sample's bit. -/
def place (S : Labelling n m) : List (Fin n) → Nat
  | [] => 0
  | x :: xs => digit (S x) * (m + 1) ^ xs.length + place S xs

theorem digits_lt {entry : Option (Fin m)} {rest length : Nat} (h : rest < (m + 1) ^ length) :
    digit entry * (m + 1) ^ length + rest < (m + 1) ^ (length + 1) := by
  have : digit entry ≤ m := by cases entry <;> simp [digit, Nat.le_of_lt]
  have := Nat.mul_le_mul_right ((m + 1) ^ length) this
  rw [Nat.pow_succ', Nat.succ_mul]
  omega

theorem place_lt (S : Labelling n m) : ∀ xs, place S xs < (m + 1) ^ xs.length
  | [] => Nat.one_pos
  | _ :: xs => digits_lt (place_lt S xs)

/-- The bits of the samples that fit the range on these points. -/
def Range.marks (m : Nat) (r : Range) : List (Fin n) → Nat
  | [] => 1
  | x :: xs =>
    let rest := r.marks m xs
    unionOf (fun entry => Nat.shiftLeft rest (digit entry * (m + 1) ^ xs.length)) ((allEntries m).filter (r.fits x))

theorem testBit_marks_cons {r : Range} {x : Fin n} {xs i} : (r.marks m (x :: xs)).testBit i = true ↔
    ∃ (entry : Option (Fin m)) (j : Nat), r.fits x entry = true ∧ (r.marks m xs).testBit j = true ∧
      i = digit entry * (m + 1) ^ xs.length + j := by
  simp only [Range.marks, testBit_unionOf, List.mem_filter, mem_allEntries, true_and, Nat.shiftLeft_eq',
    Nat.testBit_shiftLeft, Bool.and_eq_true, decide_eq_true_eq]
  constructor
  · exact fun ⟨entry, fits, _, bit⟩ => ⟨entry, _, fits, bit, by omega⟩
  · rintro ⟨entry, j, fits, bit, rfl⟩
    exact ⟨entry, fits, by omega, by rwa [Nat.add_sub_cancel_left]⟩

theorem marks_lt {r : Range} {xs : List (Fin n)} :
    ∀ {i}, (r.marks m xs).testBit i = true → i < (m + 1) ^ xs.length := by
  induction xs with
  | nil => simp [Range.marks, Nat.testBit_one_eq_true_iff_self_eq_zero]
  | cons x xs ih =>
    intro i h
    obtain ⟨_, _, _, bit, rfl⟩ := testBit_marks_cons.1 h
    exact digits_lt (ih bit)

theorem testBit_marks {r : Range} {S : Labelling n m} {xs} :
    (r.marks m xs).testBit (place S xs) = true ↔ ∀ x ∈ xs, r.fits x (S x) = true := by
  induction xs with
  | nil => simp [Range.marks, place]
  | cons x xs ih =>
    rw [testBit_marks_cons, List.forall_mem_cons, ← ih]
    refine ⟨fun ⟨entry, j, fits, bit, same⟩ => ?_, fun ⟨fits, bit⟩ => ⟨_, _, fits, bit, rfl⟩⟩
    obtain ⟨digits, rfl⟩ := digits_inj (place_lt S xs) (marks_lt bit) same
    have : S x = entry := by cases h : S x <;> cases entry <;> simp [h, digit] at digits ⊢ <;> omega
    exact ⟨this ▸ fits, bit⟩

/-- Each sample that fits one of the `offers` fits one of the `ranges`. Both come with their marks. -/
def covers (m : Nat) : List (Fin n) → (offers ranges : List (Range × Nat)) → Bool
  | [], offers, ranges => sub (unionOf (·.2) offers) (unionOf (·.2) ranges)
  | x :: xs, offers, ranges => offers.isEmpty ||
    (allEntries m).all fun entry => covers m xs (offers.filter (·.1.fits x entry)) (ranges.filter (·.1.fits x entry))

theorem covers_sound {S : Labelling n m} {i : Nat} {offer} {xs : List (Fin n)} :
    ∀ {offers ranges}, covers m xs offers ranges = true → offer ∈ offers → offer.2.testBit i = true →
      (∀ x, offer.1.fits x (S x) = true) → ∃ r ∈ ranges, r.2.testBit i = true ∧ ∀ x ∈ xs, r.1.fits x (S x) = true := by
  induction xs with
  | nil =>
    intro offers ranges h mem bit _
    simpa using testBit_unionOf.1 (sub_iff.1 h i (testBit_unionOf.2 ⟨offer, mem, bit⟩))
  | cons x xs ih =>
    intro offers ranges h mem bit fits
    simp only [covers, Bool.or_eq_true, List.isEmpty_iff, List.ne_nil_of_mem mem, false_or, List.all_eq_true] at h
    have ⟨r, hr, bit, rest⟩ := ih (h _ (mem_allEntries (S x))) (List.mem_filter.2 ⟨mem, fits x⟩) bit fits
    have ⟨hr, here⟩ := List.mem_filter.1 hr
    exact ⟨r, hr, bit, List.forall_mem_cons.2 ⟨here, rest⟩⟩

/-- `split` is how many points are split on. It bears on the time alone. -/
def checkTable (n m : Nat) [NeZero m] (L : Listing) (kind : Kind) (size split : Nat) (ranges : List Range) : Bool :=
  let rest := (List.finRange n).drop split
  let marked (r : Range) := (r, r.marks m rest)
  checkRanges n m L kind size ranges &&
    covers m ((List.finRange n).take split) ((L.offers n m).map fun offer => marked ⟨0, offer, 0⟩) (ranges.map marked)

theorem table_sound [NeZero m] {L} {C : Class n m} (listed : Lists L C) {kind size} (split ranges)
    (h : checkTable n m L kind size split ranges = true) : HasScheme C kind size := by
  simp only [checkTable, Bool.and_eq_true] at h
  have ⟨valid, covered⟩ := h
  refine scheme_of_cover listed valid fun S realizable nested => ?_
  have ⟨offer, mem, inside⟩ := (listed.samples S).1 realizable
  have offered x : Range.fits ⟨0, offer, 0⟩ x (S x) = true := by
    cases hx : S x with
    | some y => simpa [Range.fits] using bits_sub.1 inside x y hx
    | none =>
      simp only [Range.fits, Option.isNone_iff_eq_none, Option.eq_none_iff_forall_ne_some]
      exact fun y h => by simpa using bits_sub.1 (bits_ofBits_sub 0) x y h
  obtain ⟨_, marked, bit, first⟩ :=
    covers_sound covered (List.mem_map.2 ⟨offer, mem, rfl⟩) (testBit_marks.2 fun x _ => offered x) offered
  obtain ⟨r, hr, rfl⟩ := List.mem_map.1 marked
  have fits x : r.fits x (S x) = true := by
    have := List.mem_finRange x
    rw [← List.take_append_drop split (List.finRange n), List.mem_append] at this
    exact this.elim (first x) (testBit_marks.1 bit x)
  have allowed : bits S ≼ r.allows := bits_sub.2 fun x y hx => by simpa [hx, Range.fits] using fits x
  have ⟨keptAllowed, right⟩ := nested r hr
  refine ⟨r, hr, ?_, allowed⟩
  -- The sample has each kept point, and the predictor is right on both.
  rw [← bits_ofBits (keptAllowed.trans right), bits_sub_bits]
  intro x y kept
  cases hx : S x with
  | none => simpa [hx, Range.fits, kept] using fits x
  | some w => rw [← ofBits_within (keptAllowed.trans right) x y kept, bits_sub_bits.1 (allowed.trans right) x w hx]

end SampleComp
