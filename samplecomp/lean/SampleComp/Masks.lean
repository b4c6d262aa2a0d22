import SampleComp.Definitions

/-! The checkers hold a set of examples as a number, its mask. Bit `x * m + y` is the example (x, y). -/
namespace SampleComp

variable {n m : Nat}

/-! ## Sets of bits -/

def Sub (a b : Nat) : Prop := ∀ i, a.testBit i = true → b.testBit i = true
infix:50 " ≼ " => Sub

theorem Sub.trans {a b c : Nat} (h : a ≼ b) (g : b ≼ c) : a ≼ c := fun i hi => g i (h i hi)

theorem Sub.antisymm {a b : Nat} (h : a ≼ b) (g : b ≼ a) : a = b :=
  Nat.eq_of_testBit_eq fun i => Bool.eq_iff_iff.2 ⟨h i, g i⟩

theorem or_sub {a b c : Nat} (h : a ≼ c) (g : b ≼ c) : a ||| b ≼ c := by
  intro i hi
  rw [Nat.testBit_or, Bool.or_eq_true] at hi
  exact hi.elim (h i) (g i)

@[inline] def sub (a b : Nat) : Bool := Nat.beq (Nat.land a b) a

@[simp] theorem sub_iff {a b : Nat} : sub a b = true ↔ a ≼ b := by
  simp only [sub, Nat.beq_eq, Nat.land_eq, Nat.eq_iff_testBit_eq, Nat.testBit_and, Sub,
    Bool.and_eq_left_iff_imp]

/-- `Nat.testBit`, in the operations that the kernel has built in. -/
@[inline] def has (mask i : Nat) : Bool := Nat.beq (Nat.land (Nat.shiftRight mask i) 1) 1

@[simp] theorem has_eq (mask i : Nat) : has mask i = mask.testBit i := by
  rw [Bool.eq_iff_iff]
  simp [has, Nat.testBit, Nat.one_and_eq_mod_two]

@[inline] def withBit (mask i : Nat) : Nat := Nat.lor mask (Nat.shiftLeft 1 i)

@[simp] theorem testBit_withBit {mask i j : Nat} :
    (withBit mask i).testBit j = true ↔ mask.testBit j = true ∨ j = i := by
  simp [withBit, Nat.one_shiftLeft, Nat.testBit_two_pow, eq_comm (a := i)]

def maskOf : List Nat → Nat
  | [] => 0
  | i :: rest => withBit (maskOf rest) i

@[simp] theorem testBit_maskOf {l : List Nat} {i : Nat} : (maskOf l).testBit i = true ↔ i ∈ l := by
  induction l <;> simp [maskOf, or_comm, *]

@[specialize] def unionOf (f : α → Nat) (l : List α) : Nat := l.foldl (fun u a => Nat.lor u (f a)) 0

theorem testBit_unionOf {f : α → Nat} {l : List α} {i : Nat} :
    (unionOf f l).testBit i = true ↔ ∃ a ∈ l, (f a).testBit i = true := by
  suffices ∀ u, (l.foldl (fun u a => Nat.lor u (f a)) u).testBit i = true ↔
      u.testBit i = true ∨ ∃ a ∈ l, (f a).testBit i = true by simpa [unionOf] using this 0
  induction l with
  | nil => simp
  | cons a l ih => intro u; rw [List.foldl_cons, ih]; simp [or_assoc]

/-! ## Labellings as masks -/

theorem Within.trans {S T U : Labelling n m} (h : S ⊑ T) (g : T ⊑ U) : S ⊑ U :=
  fun x y hx => g x y (h x y hx)

theorem Within.antisymm {S T : Labelling n m} (h : S ⊑ T) (g : T ⊑ S) : S = T :=
  funext fun x => Option.ext fun y => ⟨h x y, g x y⟩

theorem Realizable.part {C : Class n m} {S T} (h : Realizable C S) (g : T ⊑ S) : Realizable C T :=
  let ⟨c, hc, hS⟩ := h; ⟨c, hc, g.trans hS⟩

theorem Within.points {S T : Labelling n m} (h : S ⊑ T) : (points S).Sublist (points T) := by
  have : SampleComp.points S = (SampleComp.points T).filter fun x => (S x).isSome := by
    simp only [SampleComp.points, List.filter_filter]
    refine List.filter_congr fun x _ => ?_
    cases hx : S x with
    | none => rfl
    | some y => simp [h x y hx]
  exact this ▸ List.filter_sublist

@[inline] def index (x : Fin n) (y : Fin m) : Nat := Nat.add (Nat.mul x.val m) y.val

theorem digits_inj {base a b c d : Nat} (hb : b < base) (hd : d < base)
    (h : a * base + b = c * base + d) : a = c ∧ b = d := by
  have low := congrArg (· % base) h
  simp only [Nat.mul_add_mod_of_lt hb, Nat.mul_add_mod_of_lt hd] at low
  exact ⟨Nat.eq_of_mul_eq_mul_right (by omega : 0 < base) (by omega), low⟩

theorem index_inj {x z : Fin n} {y w : Fin m} (h : index x y = index z w) : x = z ∧ y = w :=
  (digits_inj y.isLt w.isLt h).imp Fin.ext Fin.ext

def examples (S : Labelling n m) : List Nat :=
  (List.finRange n).filterMap fun x => (S x).map (index x)

def bits (S : Labelling n m) : Nat := maskOf (examples S)

theorem testBit_bits {S : Labelling n m} {i : Nat} :
    (bits S).testBit i = true ↔ ∃ x y, S x = some y ∧ index x y = i := by
  simp [bits, examples]

theorem lt_of_testBit_bits {S : Labelling n m} {i : Nat} (h : (bits S).testBit i = true) : i < n * m := by
  obtain ⟨x, y, _, rfl⟩ := testBit_bits.1 h
  exact Nat.lt_of_lt_of_le (Nat.succ_mul x m ▸ Nat.add_lt_add_left y.isLt _) (Nat.mul_le_mul_right m x.isLt)

theorem testBit_index {S : Labelling n m} {x : Fin n} {y : Fin m} :
    (bits S).testBit (index x y) = true ↔ S x = some y := by
  refine testBit_bits.trans ⟨fun ⟨z, w, h, same⟩ => ?_, fun h => ⟨x, y, h, rfl⟩⟩
  obtain ⟨rfl, rfl⟩ := index_inj same
  exact h

theorem bits_sub {S : Labelling n m} {a : Nat} :
    bits S ≼ a ↔ ∀ x y, S x = some y → a.testBit (index x y) = true :=
  ⟨fun h _ _ hx => h _ (testBit_index.2 hx),
   fun h _ hi => let ⟨x, y, hx, same⟩ := testBit_bits.1 hi; same ▸ h x y hx⟩

theorem bits_sub_bits {S T : Labelling n m} : bits S ≼ bits T ↔ S ⊑ T := by
  simp only [bits_sub, testBit_index, Within]

theorem bits_inj {S T : Labelling n m} (h : bits S = bits T) : S = T :=
  Within.antisymm (bits_sub_bits.1 (h ▸ fun _ => id)) (bits_sub_bits.1 (h ▸ fun _ => id))

def labelBelow (mask : Nat) (x : Fin n) : (bound : Nat) → bound ≤ m → Option (Fin m)
  | 0, _ => none
  | y + 1, h =>
    bif has mask (index x ⟨y, h⟩) then some ⟨y, h⟩ else labelBelow mask x y (Nat.le_of_succ_le h)

/-- Where a mask has several labels, this takes the last. -/
def ofBits (n m mask : Nat) : Labelling n m := fun x => labelBelow mask x m (Nat.le_refl m)

theorem labelBelow_spec (mask : Nat) (x : Fin n) (bound : Nat) (h : bound ≤ m) :
    (∀ y, labelBelow mask x bound h = some y → mask.testBit (index x y) = true) ∧
    (labelBelow mask x bound h = none → ∀ y : Fin m, y < bound → mask.testBit (index x y) = false) := by
  induction bound with
  | zero => simp [labelBelow]
  | succ b ih =>
    rw [labelBelow, has_eq]
    cases hb : mask.testBit (index x ⟨b, h⟩)
    · refine ⟨(ih _).1, fun none y hy => ?_⟩
      by_cases last : y.val = b
      · subst last; exact hb
      · exact (ih _).2 none y (by omega)
    · simpa using hb

theorem bits_ofBits_sub (mask : Nat) : bits (ofBits n m mask) ≼ mask :=
  bits_sub.2 fun x => (labelBelow_spec mask x m _).1

theorem bits_ofBits {S : Labelling n m} {mask : Nat} (h : mask ≼ bits S) :
    bits (ofBits n m mask) = mask := by
  refine (bits_ofBits_sub mask).antisymm fun i hi => ?_
  obtain ⟨x, y, hx, rfl⟩ := testBit_bits.1 (h i hi)
  rw [testBit_index]
  cases found : ofBits n m mask x with
  | none => simp [(labelBelow_spec mask x m _).2 found y y.isLt] at hi
  | some w => rw [← hx, testBit_index.1 (h _ ((labelBelow_spec mask x m _).1 w found))]

@[simp] theorem ofBits_bits (S : Labelling n m) : ofBits n m (bits S) = S :=
  bits_inj (bits_ofBits (S := S) fun _ => id)

theorem ofBits_within {S : Labelling n m} {mask : Nat} (h : mask ≼ bits S) : ofBits n m mask ⊑ S :=
  bits_sub_bits.1 ((bits_ofBits_sub mask).trans h)

/-- Whether a mask has at most one label at each point. -/
def isLabelling (n m mask : Nat) : Bool := Nat.beq (bits (ofBits n m mask)) mask

theorem isLabelling_of_sub {S : Labelling n m} {mask : Nat} (h : mask ≼ bits S) :
    isLabelling n m mask = true := by simp [isLabelling, bits_ofBits h]

/-! ## Messages -/

/-- What the decoder sees of kept examples. Without labels, each is shown with the label 0. -/
def shown [NeZero m] (kind : Kind) (K : Labelling n m) : Labelling n m :=
  bif kind.labelled then K else fun x => (K x).map fun _ => 0

def messageOf (n m : Nat) [NeZero m] (kind : Kind) (kept : Nat) : Nat :=
  bif kind.labelled then kept else bits (shown kind (ofBits n m kept))

@[simp] theorem messageOf_bits [NeZero m] (kind : Kind) (K : Labelling n m) :
    messageOf n m kind (bits K) = bits (shown kind K) := by
  cases h : kind.labelled <;> simp [messageOf, shown, h]

@[simp] theorem points_shown [NeZero m] (kind : Kind) (K : Labelling n m) :
    points (shown kind K) = points K := by
  cases h : kind.labelled <;> simp [shown, points, h]

theorem mem_points {S : Labelling n m} {x : Fin n} : x ∈ points S ↔ (S x).isSome = true := by
  simp [points]

theorem shown_eq [NeZero m] {kind : Kind} (unlabelled : kind.labelled = false) {K K' : Labelling n m}
    (same : points K = points K') : shown kind K = shown kind K' := by
  funext x
  have : x ∈ points K ↔ x ∈ points K' := by rw [same]
  cases h : K x <;> cases h' : K' x <;> simp [shown, unlabelled, mem_points, h, h'] at this ⊢

/-! ## Classes as masks -/

/-- A class as the checkers hold it: all total labellings, or the masks of its concepts. -/
inductive Listing where
  | cube
  | rows (masks : List Nat)

/-- Sets of examples, such that the samples are the labellings inside one of them. -/
def Listing.offers (n m : Nat) : Listing → List Nat
  | .cube => [maskOf (List.range (n * m))]
  | .rows masks => masks

def isTotal (h : Labelling n m) : Bool := (List.finRange n).all fun x => (h x).isSome

theorem isTotal_iff {h : Labelling n m} : isTotal h = true ↔ Total h := by
  simp [isTotal, Total, Option.isSome_iff_ne_none]

def Listing.contains (c : Labelling n m) : Listing → Bool
  | .cube => isTotal c
  | .rows masks => masks.contains (bits c)

structure Lists (L : Listing) (C : Class n m) : Prop where
  concepts : ∀ c, C c ↔ L.contains c = true
  samples : ∀ S, Realizable C S ↔ ∃ offer ∈ L.offers n m, bits S ≼ offer

def IsSample (C : Class n m) (mask : Nat) : Prop := ∃ S, Realizable C S ∧ bits S = mask

def isOffered (offers : List Nat) (mask : Nat) : Bool := offers.any (sub mask)

def isSample (n m : Nat) (offers : List Nat) (mask : Nat) : Bool :=
  isLabelling n m mask && isOffered offers mask

theorem Lists.isSample {L} {C : Class n m} (listed : Lists L C) {mask : Nat}
    (h : isSample n m (L.offers n m) mask = true) : IsSample C mask := by
  simp only [SampleComp.isSample, isLabelling, isOffered, Bool.and_eq_true, Nat.beq_eq,
    List.any_eq_true, sub_iff] at h
  exact ⟨ofBits n m mask, (listed.samples _).2 (by rw [h.1]; exact h.2), h.1⟩

theorem lists_cube [NeZero m] : Lists .cube (fun c : Labelling n m => Total c) where
  concepts _ := isTotal_iff.symm
  samples S := by
    refine iff_of_true ⟨fun x => some ((S x).getD 0), nofun, fun x y h => by simp [h]⟩ ?_
    refine ⟨_, List.mem_singleton_self _, fun _ bit => ?_⟩
    exact testBit_maskOf.2 (List.mem_range.2 (lt_of_testBit_bits bit))

def checkRows (n m : Nat) (rows : List (List Nat)) (masks : List Nat) : Bool :=
  masks.all (isLabelling n m) && masks.map (fun mask => row (ofBits n m mask)) == rows

theorem row_inj {c d : Labelling n m} (h : row c = row d) : c = d := by
  funext x
  have := List.map_inj_left.1 h x (List.mem_finRange x)
  cases hc : c x <;> cases hd : d x <;> simp [hc, hd] at this ⊢ <;> omega

theorem lists_rows {rows masks} (h : checkRows n m rows masks = true) :
    Lists (.rows masks) (fun c : Labelling n m => row c ∈ rows) := by
  simp only [checkRows, isLabelling, Bool.and_eq_true, List.all_eq_true, Nat.beq_eq, beq_iff_eq] at h
  obtain ⟨valid, rfl⟩ := h
  have mem (c : Labelling n m) :
      row c ∈ masks.map (fun mask => row (ofBits n m mask)) ↔ bits c ∈ masks := by
    rw [List.mem_map]
    exact ⟨fun ⟨a, ha, same⟩ => by rwa [← row_inj same, valid a ha], fun hc => ⟨_, hc, by simp⟩⟩
  refine ⟨fun c => (mem c).trans List.contains_iff_mem.symm, fun S => ⟨?_, ?_⟩⟩
  · exact fun ⟨c, hc, hS⟩ => ⟨_, (mem c).1 hc, bits_sub_bits.2 hS⟩
  · intro ⟨a, ha, hS⟩
    exact ⟨ofBits n m a, (mem _).2 (by rwa [valid a ha]), bits_sub_bits.1 (by rwa [valid a ha])⟩

end SampleComp
