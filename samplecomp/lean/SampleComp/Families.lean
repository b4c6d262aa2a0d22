import SampleComp.Masks

/-! Families that a statement gives by their definition. Each is shown to equal a table that Lean lists itself. -/
namespace SampleComp

variable {n m : Nat}

/-- In lexicographic order, the words of a length whose every suffix passes `keep`. -/
def words (m : Nat) (keep : List Nat → Bool) : Nat → List (List Nat)
  | 0 => [[]]
  | length + 1 =>
    let shorter := words m keep length
    (List.range m).flatMap fun y => (shorter.map (y :: ·)).filter keep

theorem of_mem_words {keep length} : ∀ w ∈ words m keep length, ∀ y ∈ w, y < m := by
  induction length with
  | zero => simp [words]
  | succ length ih =>
    simp only [words, List.mem_flatMap, List.mem_filter, List.mem_map, List.mem_range]
    rintro _ ⟨y, hy, ⟨w, hw, rfl⟩, _⟩
    exact List.forall_mem_cons.2 ⟨hy, ih w hw⟩

theorem mem_words {keep : List Nat → Bool} (closed : ∀ y w, keep (y :: w) = true → keep w = true) :
    ∀ w, (∀ y ∈ w, y < m) → keep w = true → w ∈ words m keep w.length
  | [], _, _ => by simp [words]
  | y :: w, labels, h => by
    have ⟨hy, hw⟩ := List.forall_mem_cons.1 labels
    simp only [List.length_cons, words, List.mem_flatMap, List.mem_filter, List.mem_map, List.mem_range]
    exact ⟨y, hy, ⟨w, mem_words closed w hw (closed y w h), rfl⟩, h⟩

theorem total_iff_row {c : Labelling n m} : Total c ↔ ∀ y ∈ row c, y < m := by
  simp only [Total, row, List.forall_mem_map, List.mem_finRange, true_imp_iff]
  exact forall_congr' fun x => by cases c x <;> simp

/-- The total labellings whose rows satisfy `holds`. `hull` is a weaker test that passes on to suffixes. -/
structure Family where
  holds : List Nat → Prop
  [decidable : DecidablePred holds]
  hull : List Nat → Bool := fun w => holds w
  weaker : ∀ w, holds w → hull w = true := by simp
  closed : ∀ y w, hull (y :: w) = true → hull w = true

attribute [instance] Family.decidable

def Family.rows (F : Family) (n m : Nat) : List (List Nat) := (words m F.hull n).filter (F.holds ·)

theorem lists_family (F : Family) {masks} (h : checkRows n m (F.rows n m) masks = true) :
    Lists (.rows masks) (fun c : Labelling n m => Total c ∧ F.holds (row c)) := by
  suffices (fun c : Labelling n m => Total c ∧ F.holds (row c)) = fun c => row c ∈ F.rows n m from
    this ▸ lists_rows h
  funext c
  simp only [Family.rows, List.mem_filter, decide_eq_true_eq, total_iff_row, eq_iff_iff]
  refine and_congr_left fun holds => ⟨fun labels => ?_, of_mem_words _⟩
  simpa [row] using mem_words F.closed (row c) labels (F.weaker _ holds)

def atMost (d : Nat) : Family where
  holds w := w.count 1 ≤ d
  closed y w := by simp only [decide_eq_true_eq, List.count_cons]; omega

def singletons : Family where
  holds w := w.count 1 = 1
  hull := (atMost 1).hull
  weaker _ h := decide_eq_true (Nat.le_of_eq h)
  closed := (atMost 1).closed

def thresholds : Family where
  holds w := (1, 0) ∉ w.zip w.tail
  closed _ w h := by
    cases w with
    | nil => rfl
    | cons => exact decide_eq_true fun mem => of_decide_eq_true h (List.mem_cons_of_mem _ mem)

def intervals (k : Nat) : Family where
  holds w := (w.zip (w.tail ++ [0])).count (1, 0) ≤ k
  closed _ w h := by
    cases w with
    | nil => simp
    | cons => exact decide_eq_true (Nat.le_trans List.count_le_count_cons (of_decide_eq_true h))

def piecewise (pieces : Nat) : Family where
  holds w := (w.zip w.tail).countP (fun (a, b) => a ≠ b) < pieces
  closed _ w h := by
    cases w with
    | nil => exact h
    | cons => exact decide_eq_true (Nat.lt_of_le_of_lt (List.sublist_cons_self ..).countP_le (of_decide_eq_true h))

end SampleComp
